from collections.abc import Callable, Iterator
from typing import final

from typing_extensions import Self, disjoint_base

from ._methods import SchemaSource
from .types import Report, Verdict

__all__ = [
    "RECORD_MARK",
    "VERSION",
    "Compiled",
    "Finished",
    "InternalError",
    "batch_html",
    "call",
    "panic",
    "serve_matches",
]

VERSION: str
RECORD_MARK: bytes

class InternalError(RuntimeError): ...

@final
class Finished:
    def to_json(self) -> str: ...

@disjoint_base
class Compiled:
    def __new__(
        cls, source: SchemaSource, timeout: float | None, validate: Callable[[str, int], object] | None
    ) -> Self: ...
    @property
    def _source(self) -> SchemaSource: ...
    def check(self, answer: object) -> Report:
        """Whether the answer passes, and every violation. It is an SDK's response, a dict, a list, text or bytes."""

    def verdict(self, answer: object) -> Verdict:
        """Ajv's answer on this very text, which is the fastest check. It opens no wrapper, and a class has no say."""

    def _call_core(self, call: str, text: str | bytes) -> str: ...
    def _run_batch(
        self,
        pieces: Iterator[bytes],
        on_progress: Callable[[str], object] | None,
        on_failures: Callable[[str], object] | None,
    ) -> str: ...

def call(call: str) -> str: ...
def batch_html(summary: str, name: str) -> str: ...
def panic(message: str) -> None: ...
def serve_matches() -> None: ...
