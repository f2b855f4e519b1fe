"""See everything in a model's JSON answer that does not fit its schema, and where.

    >>> import misfit
    >>> report = misfit.check({"items": {"minimum": 1}}, "[2, 0]")
    >>> report.outcome, report.violations[0].path
    ('failed', '$[1]')

A schema is a Pydantic class, a dict or text. An answer is an SDK's response, a dict, a list, text or bytes.
Each function compiles its schema. To do that once for many answers, make a `Schema`, which has the same calls.
Every field of a result is described in `misfit.types`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _native, types
from ._methods import NotPassedError
from ._methods import call_core as _call_core
from ._native import InternalError
from ._schema import Options, RewriteTarget, Schema
from .types import (
    BatchSummary,
    Comparison,
    Failure,
    PlainSchema,
    ProviderReport,
    Repair,
    Report,
    Rewrite,
    Span,
    Verdict,
    Violation,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "BatchSummary",
    "Comparison",
    "Failure",
    "InternalError",
    "NotPassedError",
    "Options",
    "PlainSchema",
    "ProviderReport",
    "Repair",
    "Report",
    "Rewrite",
    "Schema",
    "Span",
    "Verdict",
    "Violation",
    "batch",
    "check",
    "check_providers",
    "compare",
    "repair",
    "restore",
    "rewrite_for",
    "schema_of",
    "types",
]

__version__ = _native.VERSION

# Tracebacks then name these as users import them.
NotPassedError.__module__ = Schema.__module__ = __name__


def check(schema: object, answer: object, **options: Unpack[Options]) -> Report:
    """Whether the answer passes (`outcome`), and every violation. A Pydantic class is run, and decides."""
    return Schema(schema, **options).check(answer)


def repair(schema: object, answer: object, **options: Unpack[Options]) -> Repair | None:
    """Mends the slips that have a single reading. `None` for an answer that is cut off, refused or doubled."""
    return Schema(schema, **options).repair(answer)


def batch(
    schema: object,
    log: object,
    *,
    on_progress: Callable[[BatchSummary], object] | None = None,
    on_failures: Callable[[list[Failure]], object] | None = None,
    **options: Unpack[Options],
) -> BatchSummary:
    """Checks every record of a path, an open file or an iterable, and groups the failures.

    `on_progress` gets the summary so far, and `on_failures` every record that does not pass, some at a time.
    """
    return Schema(schema, **options).batch(log, on_progress=on_progress, on_failures=on_failures)


def compare(before: BatchSummary, after: BatchSummary, *, gate: types.GateName | None = None) -> Comparison:
    """Whether a second batch holds up against a first (`outcome`), and what changed, case by case if they have ids.

    With a `gate`, a record passes if that library accepts it.
    """
    if not (isinstance(before, BatchSummary) and isinstance(after, BatchSummary)):
        raise TypeError("compare takes two results of misfit.batch.")
    comparison = _call_core({"compare": [before._data(), after._data(), gate]})
    return Comparison._of(comparison, None if gate else [before, after])


def schema_of(schema: object, **options: Unpack[Options]) -> PlainSchema | None:
    """The plain JSON Schema that a class, a request or source code stands for. `None` if there is no single one."""
    return Schema(schema, **options).schema_of()


def check_providers(
    schema: object,
    *,
    use: types.Use = "format",
    error: str | BaseException | None = None,
    **options: Unpack[Options],
) -> ProviderReport:
    """What each provider would refuse or ignore. `error` is one that a provider gave for this schema."""
    return Schema(schema, **options).check_providers(use=use, error=error)


def rewrite_for(
    schema: object,
    target: RewriteTarget,
    *,
    use: types.Use = "format",
    error: str | BaseException | None = None,
    **options: Unpack[Options],
) -> Rewrite | None:
    """The schema, changed as little as the target needs, or every target of a list. `None` if that cannot be done."""
    return Schema(schema, **options).rewrite_for(target, use=use, error=error)


def restore(
    schema: object,
    answer: object,
    target: RewriteTarget,
    *,
    use: types.Use = "format",
    error: str | BaseException | None = None,
    **options: Unpack[Options],
) -> Repair | None:
    """An answer to that rewrite, in the schema's own shape and checked against it. `None` without one whole answer."""
    return Schema(schema, **options).restore(answer, target, use=use, error=error)
