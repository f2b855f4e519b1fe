"""A compiled schema, with every call that can be made on one."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, get_origin

from . import _native
from ._methods import SchemaSource, in_snake_case
from ._result import Result, camel_case
from ._texts import as_string, name_of, pieces_of, text_of, to_json
from .types import (
    BatchSummary,
    Decider,
    Draft,
    Failure,
    GateName,
    PlainSchema,
    ProviderReport,
    Repair,
    Rewrite,
    Target,
    Use,
)

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

RewriteTarget = Target | Sequence[Target] | Literal["as-sent"]

_DEFAULT_TIMEOUT = 10.0

_R = TypeVar("_R", bound=Result)


class Options(TypedDict, total=False):
    """The keywords that every call takes."""

    timeout: float | None
    """Seconds for one call, or for one record of a batch. Ten by default, and `None` for no limit."""
    unwrap: bool
    """Look inside requests, responses, fences and prose. On by default."""
    draft: Draft | None
    """The draft of a schema that has no `$schema`. By default 2020-12."""
    tool: str | None
    """One of `Report.tools`, for an answer that names none."""
    at: str | None
    """The JSONPath of the answer in the value, or in each record of a batch."""
    by: str | None
    """For a batch: the field whose values split the log into runs, such as `$.model`."""
    id: str | None
    """For a batch: the field that names a record's case in every run."""
    formats: bool
    """Also check `format`, in the list only."""
    documents: Mapping[str, object]
    """Schemas by URI, for `$ref`s. Nothing is ever fetched."""
    max_errors: int
    """How many violations to keep. By default 1,000."""
    decode: bool
    """Fill in `Report.decoded`."""
    gate: Decider | None
    """Whose word `outcome` follows. By default a class's own, or else the violations and Ajv's verdict."""
    gates: Sequence[GateName]
    """The other libraries to estimate, in `Report.gates`."""
    likely_gate: bool
    """Also estimate the library that the schema most likely came from."""


class Schema(_native.Compiled):
    """A schema that is compiled once, for many answers. Threads can share it.

    It is a Pydantic class, a dict, or text: JSON, YAML, a request or source code. A bad one shows in each report.
    """

    _given: tuple[object, Options]

    def __new__(cls, schema: object, **options: Unpack[Options]) -> Self:
        timeout = options.get("timeout", _DEFAULT_TIMEOUT)
        if timeout is not None and (
            type(timeout) is bool or not isinstance(timeout, (int, float)) or not timeout > 0
        ):
            raise TypeError(f"timeout must be a number of seconds above zero, or None, but is {timeout!r}.")
        name, text, validate = ("schema", schema, None) if type(schema) is str else _read(schema)
        source = SchemaSource(name, text, _options_json(options) if options else None)
        try:
            self = super().__new__(cls, source, timeout, validate)
        except TypeError as mistake:
            raise in_snake_case(mistake) from None
        self._given = schema, options
        return self

    def repair(self, answer: object) -> Repair | None:
        """Mends the slips that have a single reading. `None` for an answer that is cut off, refused or doubled."""
        return self._call(Repair, "repair", text_of(answer))

    def batch(
        self,
        log: object,
        *,
        on_progress: Callable[[BatchSummary], object] | None = None,
        on_failures: Callable[[list[Failure]], object] | None = None,
    ) -> BatchSummary:
        """Checks every record of a path, an open file or an iterable.

        `on_progress` gets the summary so far, and `on_failures` every record that does not pass, some at a time.
        """
        if not all(callback is None or callable(callback) for callback in (on_progress, on_failures)):
            raise TypeError("on_progress and on_failures must be functions.")
        name = name_of(log)

        def tell_progress(summary: str) -> None:
            if on_progress is not None:
                on_progress(BatchSummary._of(summary, name))

        def tell_failures(failures: str) -> None:
            if on_failures is not None:
                on_failures([Failure._of(failure) for failure in json.loads(failures)])

        with contextlib.closing(pieces_of(log)) as pieces:
            summary = self._run_batch(
                pieces,
                None if on_progress is None else tell_progress,
                None if on_failures is None else tell_failures,
            )
        return BatchSummary._of(summary, name)

    def schema_of(self) -> PlainSchema | None:
        """The plain JSON Schema that this stands for. `None` if there is none, or several to choose from."""
        return self._call(PlainSchema, "schemaOf")

    def check_providers(
        self, *, use: Use = "format", error: str | BaseException | None = None
    ) -> ProviderReport:
        """What each provider would refuse or ignore. `error` is one that a provider gave for this schema."""
        call = {"checkProviders": {"use": use, "error": _words_of(error)}}
        task = {"providers": {"targets": [], "asSent": False, "usage": use, "error": _words_of(error)}}
        return ProviderReport._of(self._call_core(to_json(call), ""), (self._source, task))

    def rewrite_for(
        self, target: RewriteTarget, *, use: Use = "format", error: str | BaseException | None = None
    ) -> Rewrite | None:
        """The schema, changed as little as the target needs, or every target of a list. `None` if that cannot be done."""
        return self._call(Rewrite, {"rewriteFor": {"target": target, "use": use, "error": _words_of(error)}})

    def restore(
        self,
        answer: object,
        target: RewriteTarget,
        *,
        use: Use = "format",
        error: str | BaseException | None = None,
    ) -> Repair | None:
        """An answer to that rewrite, in this schema's shape and checked against it. `None` without one whole answer."""
        request = {"target": target, "use": use, "error": _words_of(error)}
        return self._call(Repair, {"restore": request}, text_of(answer))

    def _call(self, kind: type[_R], call: object, text: str | bytes = "") -> _R | None:
        result = self._call_core(to_json(call), text)
        return None if result == "null" else kind._of(result, (self._source, text))

    def __reduce__(self) -> tuple[Any, ...]:
        return _compile_again, self._given

    def __repr__(self) -> str:
        schema, options = self._given
        arguments = [f"{schema!r:.80}", *(f"{name}={value!r:.80}" for name, value in options.items())]
        return f"Schema({', '.join(arguments)})"


def _compile_again(schema: object, options: Options) -> Schema:
    return Schema(schema, **options)


def _read(schema: object) -> tuple[str, str | bytes, Callable[[str, int], object] | None]:
    """A schema's name and text, and the function that runs it if it is a class."""
    if isinstance(schema, (bool, dict)):
        return "schema", to_json(schema), None
    if isinstance(schema, Schema):
        raise TypeError("This Schema is compiled already, with its options. Call its own methods.")
    is_adapter = isinstance(schema, getattr(sys.modules.get("pydantic"), "TypeAdapter", ()))
    if not (is_adapter or isinstance(schema, type) or get_origin(schema)):
        if hasattr(schema, "model_dump"):
            raise TypeError(
                f"The schema is an instance of {type(schema).__name__}. Pass a class, a dict or text."
            )
        return "schema", text_of(schema), None
    try:
        from ._pydantic import model_of
    except ImportError as error:
        raise TypeError(
            f"To use {schema!r} as a schema, install Pydantic 2. Or pass a dict or text."
        ) from error
    return model_of(schema)


def _options_json(options: Options) -> str:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(
                f"There is no option {name!r}. The options are: {', '.join(Options.__annotations__)}."
            )
    sent = {
        camel_case(name): value for name, value in options.items() if name != "timeout" and value is not None
    }
    if isinstance(documents := sent.get("documents"), Mapping):
        sent["documents"] = {uri: as_string(text_of(document)) for uri, document in documents.items()}
    return to_json(sent)


def _words_of(error: object) -> object:
    return str(error) if isinstance(error, BaseException) else error
