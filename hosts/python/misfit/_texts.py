"""Turns what callers have into the texts that the core reads."""

from __future__ import annotations

import codecs
import datetime
import enum
import itertools
import json
import os
import traceback
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import Any

from ._native import RECORD_MARK

_PIECE_BYTES = 256 * 1024


def _plain(value: Any) -> Any:
    """One level of an object that `json` does not know, as data that it does."""
    if isinstance(value, type):
        raise TypeError(
            f"The class {value.__name__} is no answer. The schema comes first, and then the answer."
        )
    if hasattr(value, "model_dump"):
        # The aliases are the names on the wire. An SDK builds its objects unchecked, which Pydantic would warn of.
        return value.model_dump(mode="json", by_alias=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    raise TypeError(
        f"Misfit cannot read {type(value).__name__} as JSON. Pass text, bytes, a dict, a list or an SDK's response."
    )


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def to_json(value: object) -> str:
    try:
        return _encode(value)
    except (ValueError, RecursionError) as error:
        raise TypeError(f"Misfit cannot read this value as JSON: {error}") from error


def text_of(given: object) -> str | bytes:
    """The text of a schema or an answer."""
    if isinstance(given, (str, bytes)):
        return given
    if isinstance(given, (bytearray, memoryview)):
        return bytes(given)
    if isinstance(given, os.PathLike):
        with open(given, "rb") as file:
            return file.read()
    if given is None or isinstance(given, (int, float)):
        # Most likely a slip, such as the `content` of a message that has none.
        raise TypeError(f"Expected text, bytes, a dict, a list or an SDK's response, but got {given!r}.")
    if isinstance(given, BaseException):
        # As a traceback ends. The core reads the answer that it quotes, or the cut-off that it names.
        return "".join(traceback.format_exception_only(given))
    # A response of httpx or requests.
    if hasattr(given, "status_code") and isinstance(body := getattr(given, "content", None), bytes):
        return body
    return to_json(given)


def as_string(text: str | bytes) -> str:
    """The string that spans index. In bytes they count from after a byte-order mark."""
    return text if isinstance(text, str) else text.decode("utf-8-sig", "replace")


def name_of(log: object) -> str:
    name = log if isinstance(log, (str, os.PathLike)) else getattr(log, "name", None)
    return os.fsdecode(name) if isinstance(name, (str, os.PathLike)) else "<records>"


def pieces_of(log: Any) -> Generator[bytes, None, None]:
    """A log as UTF-8, a piece at a time, so that one of any size takes little memory."""
    if isinstance(log, (str, os.PathLike)):
        with open(log, "rb") as file:
            yield from pieces_of(file)
    elif isinstance(log, (bytes, bytearray)):
        starts = range(0, len(log), _PIECE_BYTES)
        yield from _as_utf8(bytes(log[start : start + _PIECE_BYTES]) for start in starts)
    elif hasattr(log, "read"):
        yield from _as_utf8(iter(lambda: log.read(_PIECE_BYTES) or None, None))
    elif hasattr(log, "columns"):
        # Iterating over one gives its columns, which would be checked as if they were answers.
        raise TypeError(
            'For a data frame, pass one column, or its rows as dicts, as from to_dict("records").'
        )
    elif isinstance(log, Iterable) and not isinstance(log, Mapping) and not hasattr(log, "model_dump"):
        yield from _marked(log)
    else:
        raise TypeError(f"A log is a path, a file or an iterable of records, not {type(log).__name__}.")


def _as_utf8(pieces: Iterator[Any]) -> Iterator[bytes]:
    first = next(pieces, b"")
    pieces = itertools.chain([first], pieces)
    # PowerShell and Excel write UTF-16.
    if isinstance(first, bytes) and first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        pieces = codecs.iterdecode(pieces, "utf-16", "replace")
    return map(_encoded, pieces)


def _marked(records: Iterable[object]) -> Iterator[bytes]:
    """Each record after the mark that tells the core where it starts."""
    piece = bytearray()
    for record in records:
        # Among many records, a `None` is one more answer that fails, and must not end the run.
        is_scalar = record is None or isinstance(record, (int, float))
        piece += RECORD_MARK
        # Bytes that hold the mark are not UTF-8. With another such byte in its place they still are not.
        piece += _encoded(to_json(record) if is_scalar else text_of(record)).replace(RECORD_MARK, b"\xff")
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def _encoded(text: str | bytes) -> bytes:
    """A lone surrogate stays what it is, so the core reports its record as not UTF-8."""
    return text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
