"""Prints what the real Pydantic makes of some models: python pydantic_models.py > pydantic.jsonl"""

import json
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, IntEnum
from typing import Annotated, Any, Literal, Optional, Union
from uuid import UUID

from pydantic import VERSION, BaseModel, ConfigDict, Field, HttpUrl, RootModel


class Unit(str, Enum):
    metric = "metric"
    imperial = "imperial"


class Priority(IntEnum):
    low = 1
    high = 2


class Address(BaseModel):
    """Where to send it."""

    street: str = Field(min_length=1, max_length=80)
    postcode: Optional[str] = Field(None, pattern=r"^\d{5}$")


class Order(BaseModel):
    id: UUID
    placed: datetime
    due: Optional[date] = None
    wait: timedelta
    total: Decimal = Field(gt=0, max_digits=8)
    link: HttpUrl
    unit: Unit = Unit.metric
    priority: Priority = Field(description="How soon.")
    home: Address = Field(description="The buyer's.")
    work: Optional[Address] = None
    label: bytes


class Containers(BaseModel):
    tags: set[str] = Field(max_length=5)
    point: tuple[float, float]
    entry: tuple[str, int, Address]
    rest: tuple[int, ...]
    counts: dict[str, int] = {}
    by_unit: dict[Unit, list[Address]]
    by_code: dict[Annotated[str, Field(pattern="^[A-Z]+$")], float]
    anything: Any
    extra: dict[str, Any]
    untyped: list


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int = Field(ge=1, le=9)


class Dog(BaseModel):
    model_config = ConfigDict(extra="allow")
    kind: Literal["dog"] = "dog"


class Unions(BaseModel):
    pet: Annotated[Union[Cat, Dog], Field(discriminator="kind")]
    others: list[Annotated[Union[Cat, Dog], Field(discriminator="kind")]] = []
    id: Union[int, str, None] = None
    mixed: Literal["a", 1, True, None]
    quoted: Literal['6" nail', "screw"]


class Tree(BaseModel):
    name: str
    children: list["Tree"]
    parent: Optional["Tree"] = None


class Aliased(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"first name": "A"}]})
    first: str = Field(alias="first name", deprecated=True, json_schema_extra={"x-order": 1})


ROOTS = [RootModel[list[Address]], RootModel[Union[Cat, Dog]], RootModel[dict[str, Cat]], RootModel[int]]

MODELS = [Order, Containers, Unions, Tree, Aliased, *ROOTS]

if __name__ == "__main__":
    for model in MODELS:
        for mode in ["validation", "serialization"]:
            name = f"{model.__name__} for {mode}, by Pydantic {VERSION}"
            print(json.dumps({"name": name, "schema": model.model_json_schema(mode=mode)}))
