from collections.abc import Callable, Iterator
from typing import Any, final

from typing_extensions import Self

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
    @property
    def outcome(self) -> Any: ...
    def to_json(self) -> str: ...

@final
class Compiled:
    def __new__(
        cls,
        schema: str | bytes,
        options: str | None,
        timeout: float | None,
        validate: Callable[[str, int], object] | None,
    ) -> Self: ...
    def check(self, answer: str | bytes) -> Finished: ...
    def verdict(self, answer: str | bytes) -> Finished | None: ...
    def call(self, call: str, text: str | bytes) -> str: ...
    def batch(
        self,
        pieces: Iterator[bytes],
        on_progress: Callable[[str], object] | None,
        on_failures: Callable[[str], object] | None,
    ) -> str: ...

def call(call: str) -> str: ...
def batch_html(summary: str, name: str) -> str: ...
def panic(message: str) -> None: ...
def serve_matches() -> None: ...
