"""Runs each case's source with the real Pydantic, and gives its schema and its word on each answer."""

import json
import sys
import types
import warnings

from pydantic import TypeAdapter, ValidationError

# The cases leave their imports out, as people do.
IMPORTS = """
import datetime as dt
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum, auto
from ipaddress import IPv4Address, IPv6Address
from typing import *
from uuid import UUID

from annotated_types import Ge, Gt, Interval, Le, Len, MaxLen, MinLen
from pydantic import *
from pydantic.alias_generators import to_camel, to_pascal, to_snake
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import NotRequired, Required, TypeAliasType, TypedDict
from dataclasses import dataclass, field

Letter = Enum("Letter", {"a": "a", "b": "b"}, type=str)
Level = IntEnum("Level", {"low": 1, "high": 2})
"""


def pointer(location, value):
    """The parts of a location that lead into the value. The rest name options of unions."""
    parts = []
    for part in location:
        if isinstance(value, dict) and part in value or isinstance(value, list) and part in range(len(value)):
            value = value[part]
            parts.append(part)
    return parts


def describe(error, answer):
    location = error["loc"]
    if error["type"] == "missing":
        parts = [*pointer(location[:-1], answer), location[-1]]
    else:
        parts = pointer(location, answer)
    place = ".".join(map(str, location))
    return {
        "outcome": "refused",
        "instancePath": "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in parts),
        "code": error["type"],
        "printed": f"{place + ': ' if place else ''}{error['msg']} [type={error['type']}]",
    }


def judge(adapter, answer):
    try:
        adapter.validate_json(answer)
    except ValidationError as refusal:
        return describe(refusal.errors()[0], json.loads(answer))
    except Exception:
        # On a few values Pydantic itself fails with another exception. The caller's code has no model then either.
        return {"outcome": "refused"}
    return {"outcome": "accepted"}


def run(case):
    # Dataclasses and types in quotes look their names up in a module.
    module = sys.modules["pasted"] = types.ModuleType("pasted")
    exec(IMPORTS + case["source"], vars(module))
    adapter = TypeAdapter(getattr(module, case["model"]))
    expected = [judge(adapter, answer) for answer in case["answers"]]
    return {"schema": json.dumps(adapter.json_schema()), "expected": expected}


warnings.simplefilter("ignore")
# As bytes, since the encoding of standard input depends on the system.
json.dump([run(case) for case in json.loads(sys.stdin.buffer.read())], sys.stdout)
