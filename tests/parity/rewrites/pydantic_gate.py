"""The real Pydantic, for a round trip. With "schemas" it prints each model's; otherwise it judges answers."""

import json
import sys
from typing import Any, Union

from pydantic import BaseModel, ValidationError
from pydantic_models import MODELS
from typing_extensions import NotRequired, TypedDict


class Options(TypedDict):
    verbose: NotRequired[bool]
    limits: NotRequired[dict[str, int]]


class Call(BaseModel):
    options: Options
    body: Union[str, dict[str, Any]]
    headers: Union[list[str], dict[str, str]]


ALL = [*MODELS, Call]


def objection(index, text):
    try:
        ALL[index].model_validate_json(text)
    except ValidationError as error:
        return f"{text}\n{error}"
    return None


if sys.argv[1:] == ["schemas"]:
    print(json.dumps([model.model_json_schema() for model in ALL]))
else:
    print(json.dumps([objection(index, text) for index, text in json.load(sys.stdin)]))
