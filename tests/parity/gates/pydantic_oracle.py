"""Answers compare.js with the real Pydantic: pip install pydantic==2.14.4 email-validator"""

import json
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from ipaddress import IPv4Address, IPv6Address
from typing import Annotated, Any, Literal, Optional, Union
from uuid import UUID

from pydantic import UUID4, AnyUrl, EmailStr, Field, HttpUrl, ValidationError, create_model

Letter = Enum("Letter", {"a": "a", "b": "b"}, type=str)
Level = IntEnum("Level", {"low": 1, "high": 2})


def pointer(location, value):
    """The parts of a location that lead into the value. The rest name options of unions."""
    parts = []
    for part in location:
        if isinstance(value, dict) and part in value or isinstance(value, list) and part in range(len(value)):
            value = value[part]
            parts.append(part)
    return parts


def judge(model, answer):
    try:
        model.model_validate_json(answer)
    except ValidationError as refusal:
        error = refusal.errors()[0]
        location = error["loc"]
        is_missing = error["type"] == "missing"
        parts = pointer(location[:-1], json.loads(answer)) + [location[-1]] if is_missing else pointer(location, json.loads(answer))
        place = ".".join(map(str, location))
        return {
            "outcome": "refused",
            "instancePath": "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in parts),
            "code": error["type"],
            "printed": f"{place + ': ' if place else ''}{error['msg']} [type={error['type']}]",
        }
    return {"outcome": "accepted"}


def run(case):
    names = dict(globals())
    exec(case["source"], names)
    model = names[case["model"]]
    expected = [judge(model, answer) for answer in case["answers"]]
    return {"schema": json.dumps(model.model_json_schema()), "expected": expected}


json.dump([run(case) for case in json.load(sys.stdin)], sys.stdout)
