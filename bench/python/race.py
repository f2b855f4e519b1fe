"""Misfit against jsonschema-rs with orjson, and against Pydantic, from text to result. main.js runs this."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NoReturn, TypedDict

import jsonschema_rs
import misfit
import orjson
from pydantic import BaseModel, Field, ValidationError

PEER = "jsonschema-rs"


class Case(TypedDict):
    schema: str
    answers: list[str]


# INVOICE_SCHEMA of bench/data.js, as classes.
class Line(BaseModel, extra="forbid"):
    sku: str
    qty: int = Field(ge=1)
    price: float = Field(ge=0)


class Invoice(BaseModel, extra="forbid"):
    id: int = Field(ge=0)
    vendor: str = Field(min_length=1)
    currency: Literal["EUR", "USD", "GBP"]
    paid: bool
    note: str | None
    lines: list[Line] = Field(min_length=1)


class Record(BaseModel):
    output: Invoice


def race(title: str, contestants: dict[str, Callable[[], object]], units: int, rounds: int) -> None:
    """Runs the contestants in turns, and prints each one's best time for a unit of work. They must all agree."""
    results = [run() for run in contestants.values()]
    assert all(result == results[0] for result in results), f"{title}: the contestants disagree"
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(rounds):
        for name, run in contestants.items():
            start = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - start)
    print(f"\n{title}")
    for name, seconds in best.items():
        print(f"  {name:28}{1e6 * seconds / units:8.2f} µs   {best[PEER] / seconds:.2f}×")


def fetch_nothing(uri: str) -> NoReturn:
    raise LookupError(uri)


def compile_peer(schema: str) -> Any:
    return jsonschema_rs.validator_for(orjson.loads(schema), validate_formats=False, retriever=fetch_nothing)


def agreed(cases: list[Case]) -> list[Case]:
    """The schemas that both compile, with the answers on which the peer, `check` and `verdict` all agree."""
    kept = []
    for case in cases:
        try:
            peer, ours = compile_peer(case["schema"]), misfit.Schema(case["schema"])
            answers = [
                answer
                for answer in case["answers"]
                if (ours.check(answer).outcome, ours.verdict(answer).outcome)
                == (("passed", "accepted") if peer.is_valid(orjson.loads(answer)) else ("failed", "refused"))
            ]
        except (ValueError, jsonschema_rs.ReferencingError):
            continue
        if answers:
            kept.append(Case(schema=case["schema"], answers=answers))
    return kept


def compiled(title: str, cases: list[Case], *, repeats: int = 1, with_class: bool = False) -> None:
    """Compiled schemas, each with its valid answers so many times in a row."""
    jobs = []
    for case in cases:
        ours, peer = misfit.Schema(case["schema"]), compile_peer(case["schema"])
        jobs += [(ours, peer, answer) for answer in case["answers"] if ours.check(answer)] * repeats
    contestants: dict[str, Callable[[], object]] = {
        PEER: lambda: [peer.is_valid(orjson.loads(answer)) for _, peer, answer in jobs],
        "Misfit verdict": lambda: [ours.verdict(answer).outcome == "accepted" for ours, _, answer in jobs],
        "Misfit check": lambda: [ours.check(answer).outcome == "passed" for ours, _, answer in jobs],
    }
    if with_class:
        own = misfit.Schema(Invoice)
        contestants["Pydantic"] = lambda: [bool(Invoice.model_validate_json(answer)) for *_, answer in jobs]
        contestants["Misfit check, with the class"] = lambda: [
            own.check(answer).outcome == "passed" for *_, answer in jobs
        ]
    race(f"{title}: {len(jobs) // repeats} valid answers", contestants, len(jobs), 60)


def new_schemas(cases: list[Case]) -> None:
    pairs = [
        (case["schema"], case["answers"][index % len(case["answers"])]) for index, case in enumerate(cases)
    ]
    contestants: dict[str, Callable[[], object]] = {
        PEER: lambda: [compile_peer(schema).is_valid(orjson.loads(answer)) for schema, answer in pairs],
        "Misfit check": lambda: [
            misfit.check(schema, answer).outcome == "passed" for schema, answer in pairs
        ],
    }
    race(f"New schemas: {len(pairs)}, each with one answer", contestants, len(pairs), 15)


def batch(schema: str, log: Path) -> None:
    peer = compile_peer(schema)

    def by_peer() -> int:
        with log.open("rb") as lines:
            return sum(peer.is_valid(orjson.loads(line)["output"]) for line in lines)

    def by_pydantic() -> int:
        passed = 0
        with log.open("rb") as lines:
            for line in lines:
                try:
                    passed += bool(Record.model_validate_json(line))
                except ValidationError:
                    continue
        return passed

    contestants: dict[str, Callable[[], object]] = {
        PEER: by_peer,
        "Misfit batch": lambda: misfit.batch(schema, log, at="$.output").passed,
        "Pydantic": by_pydantic,
        "Misfit batch, with the class": lambda: misfit.batch(Invoice, log, at="$.output").passed,
    }
    records = log.read_bytes().count(b"\n")
    race(f"Batch: {records} records", contestants, records, 3)


def main(folder: Path) -> None:
    given = json.loads((folder / "cases.json").read_bytes())
    corpus = agreed(given["corpus"])
    print(f"Python {sys.version.split()[0]}. Each ratio is a speed, against {PEER} with orjson.")
    compiled("The corpus, in turn", corpus)
    compiled("The corpus, each answer 20 times", corpus[:: max(1, len(corpus) // 320)], repeats=20)
    compiled("Manifests", agreed(given["manifests"]))
    compiled("Invoices", given["invoices"], with_class=True)
    new_schemas(corpus)
    batch(given["invoices"][0]["schema"], folder / "log.jsonl")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
