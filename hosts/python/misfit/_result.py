"""The base of every result: a typed view of the core's JSON, whose objects are built when they are first read."""

from __future__ import annotations

import copy
import functools
import json
import types
from typing import TYPE_CHECKING, Any, ClassVar, Union, get_args, get_origin, get_type_hints

from . import _native


class Result:
    """Something that Misfit returned. It can be compared, copied and pickled."""

    _summary_fields: ClassVar[tuple[str, ...]] = ()

    def __init__(self, source: dict[str, Any] | str | _native.Finished, context: Any = None) -> None:
        self._source = source
        # What a result needs to print itself, such as the texts that its spans point into.
        self._context = context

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

    # Hidden from type checkers, which would otherwise take any misspelt field.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = fields_of(type(self)).get(name)
            if hint is None:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}", name=name, obj=self)
            value = _build(hint, self._data().get(camel_case(name)), self._context_of_fields())
            setattr(self, name, value)
            return value

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *fields_of(type(self))})

    def __eq__(self, other: object) -> bool:
        return self._data() == other._data() if isinstance(other, type(self)) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data(), self._context)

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
    return hint(data, context) if isinstance(hint, type) and issubclass(hint, Result) else data
