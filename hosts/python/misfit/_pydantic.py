"""A Pydantic class as a schema: its JSON Schema, and a function that lets the core run the class itself.

This module is imported only when a class is given, since Misfit does not depend on Pydantic.
"""

from __future__ import annotations

import functools
import os
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import pydantic
import pydantic_core
from pydantic.json_schema import GenerateJsonSchema


class Model(NamedTuple):
    name: str
    schema: str
    # It is given an answer's JSON and the most errors to list. src/validator.rs reads what it returns.
    validate: Callable[[str, int], object]


class _LenientGenerator(GenerateJsonSchema):
    """A type that JSON Schema cannot describe is left open. The class still checks it."""

    def handle_invalid_for_json_schema(self, schema: object, error_info: str) -> dict[str, Any]:
        return {}


def model_of(kind: Any) -> Model:
    """For a model, a `TypeAdapter`, or any type that one can be made of, such as a dataclass or `list[Line]`."""
    try:
        # Printing a schema takes a millisecond or more, which is far longer than a check.
        return _remembered(kind) if isinstance(kind, (type, pydantic.TypeAdapter)) else _read(kind)
    except (pydantic.PydanticUserError, pydantic.PydanticUndefinedAnnotation) as error:
        raise TypeError(f"Pydantic cannot use {kind!r} as a schema: {error}") from error


def _read(kind: Any) -> Model:
    if hasattr(kind, "model_validate_json"):
        schema = kind.model_json_schema(schema_generator=_LenientGenerator)
        validate_json = kind.model_validate_json
    elif hasattr(kind, "parse_raw"):
        raise TypeError(
            f"{kind.__name__} is a model of Pydantic 1. Pass its .schema(), or move it to Pydantic 2."
        )
    else:
        adapter = kind if isinstance(kind, pydantic.TypeAdapter) else pydantic.TypeAdapter(kind)
        schema = adapter.json_schema(schema_generator=_LenientGenerator)
        validate_json = adapter.validate_json
    text = pydantic_core.to_json(schema, indent=2, inf_nan_mode="null").decode()
    has_fields = hasattr(kind, "model_validate_json") and not issubclass(kind, pydantic.RootModel)
    name = getattr(kind, "__name__", None) or schema.get("title", "the type")
    return Model(f"<schema of {name}>", text, functools.partial(_validate, validate_json, has_fields))


_remembered = functools.lru_cache(maxsize=256)(_read)


def _validate(validate_json: Callable[[str], Any], has_fields: bool, text: str, most_errors: int) -> object:
    try:
        value = validate_json(text)
    except pydantic.ValidationError as refusal:
        errors = refusal.errors(include_url=False, include_context=False)[:most_errors]
        return [(one["loc"], one["type"], one["msg"], isinstance(one["input"], dict)) for one in errors]
    except Exception as crash:  # noqa: BLE001 (a bug in a validator costs one answer, and not a whole batch)
        place = traceback.extract_tb(crash.__traceback__)[-1]
        return f"{type(crash).__name__}: {crash} ({os.path.basename(place.filename)}, line {place.lineno})"
    # Whether some field has its value from the answer. Keys that are only kept as extras do not count.
    # A validator may have returned something other than an instance.
    filled = getattr(value, "model_fields_set", ()) if has_fields else ()
    return len(filled) > 0 and len(filled) > len(value.model_extra or ())
