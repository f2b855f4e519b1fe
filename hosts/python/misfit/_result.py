"""The base of every result: a typed view of the core's JSON, whose objects are built when they are first read."""

from __future__ import annotations

import copy
import functools
import json
import types
from typing import TYPE_CHECKING, Any, ClassVar, Union, get_args, get_origin, get_type_hints

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Self


class _Field:
    """Builds a field's value, and stores it on the result, where the next look-up finds it first."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, result: Result | None, kind: type) -> Any:
        if result is None:
            return self
        data = result._data().get(camel_case(self._name))
        value = _build(fields_of(kind)[self._name], data, result._context_of_fields())
        setattr(result, self._name, value)
        return value


class Result:
    """Something that Misfit returned. It can be compared, copied and pickled."""

    __slots__ = ("_context", "_source")
    _summary_fields: ClassVar[tuple[str, ...]] = ()
    _source: dict[str, Any] | str | _native.Finished
    # What a result needs to print itself, such as the texts that its spans point into.
    _context: Any

    def __init_subclass__(cls) -> None:
        for name in cls.__annotations__:
            if not hasattr(cls, name):
                setattr(cls, name, _Field(name))

    @classmethod
    def _of(cls, source: dict[str, Any] | str, context: Any = None) -> Self:
        result = cls()
        result._source, result._context = source, context
        return result

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, with the keys of `misfit --json` and of the JavaScript module."""
        return copy.deepcopy(self._data())

    def _data(self) -> dict[str, Any]:
        source = self._source
        if isinstance(source, dict):
            return source
        data: dict[str, Any] = json.loads(source if isinstance(source, str) else source.to_json())
        self._source = data
        return data

    def _context_of_fields(self) -> Any:
        return self._context

    def __eq__(self, other: object) -> bool:
        return self._data() == other._data() if isinstance(other, type(self)) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._data(), self._context)

    def __repr__(self) -> str:
        present = (name for name in fields_of(type(self)) if camel_case(name) in self._data())
        fields = (f"{name}={getattr(self, name)!r}" for name in self._summary_fields or present)
        return f"{type(self).__name__}({', '.join(fields)})"


_FIELDS: dict[type, dict[str, Any]] = {}


def fields_of(kind: type) -> dict[str, Any]:
    """The name and the type of each field of a class of results."""
    if kind not in _FIELDS:
        _FIELDS[kind] = {
            name: hint for name, hint in get_type_hints(kind).items() if not name.startswith("_")
        }
    return _FIELDS[kind]


@functools.cache
def camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.title() for word in others)


def _build(hint: Any, data: Any, context: Any) -> Any:
    container, arguments = get_origin(hint), get_args(hint)
    if container is list:
        return [_build(arguments[0], item, context) for item in data or ()]
    if container is dict:
        return {key: _build(arguments[1], value, context) for key, value in (data or {}).items()}
    if data is None:
        return False if hint is bool else None
    if container is tuple:
        return tuple(data)
    if container in (Union, types.UnionType):
        return _build(arguments[0], data, context)
    return hint._of(data, context) if isinstance(hint, type) and issubclass(hint, Result) else data
