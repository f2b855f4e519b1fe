"""tests/cases.rs judges the results. This checks that the package gives the same ones, and that they have its types."""

import json
import os
import re
import types
import typing
from pathlib import Path

import misfit
import pytest
from misfit._result import Result, camel_case, fields_of

# scripts/test-python.js writes this file.
CALLS = json.loads(Path(os.environ["MISFIT_RECORDED_CALLS"]).read_text(encoding="utf-8"))
ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def replay(call, schema, answer, options):
    """Makes one of the core's calls as a user of the package would."""
    name, given = (call, {}) if isinstance(call, str) else next(iter(call.items()))
    keywords = {
        re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key): value
        for key, value in options.items()
    }
    match name:
        case "check" | "repair":
            return getattr(misfit, name)(schema, answer, **keywords)
        case "verdict":
            return misfit.Schema(schema, **keywords).verdict(answer)
        case "schemaOf":
            return misfit.schema_of(schema, **keywords)
        case "checkProviders":
            return misfit.check_providers(schema, **given, **keywords)
        case "rewriteFor":
            return misfit.rewrite_for(schema, **given, **keywords)
        case "restore":
            return misfit.restore(schema, answer, **given, **keywords)
        case "retryPrompt":
            return misfit.check(schema, answer, **keywords).retry_prompt()
        case "batch":
            return misfit.batch(schema, answer.encode(), **keywords)
        case _:
            # The package has no function for the calls of the page and of the agents' tool.
            return json.loads(misfit.Schema(schema, **keywords)._call_core(json.dumps(call), answer))


def without_units(value):
    """The native core counts UTF-16 units, and the package characters. They differ after an emoji."""
    if isinstance(value, dict):
        return {
            key: without_units(inner) for key, inner in value.items() if key not in ("start", "end", "column")
        }
    if isinstance(value, list):
        return [without_units(item) for item in value]
    return re.sub(r"column \d+", "column", value) if isinstance(value, str) else value


def has_type(value, hint):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return any(has_type(value, option) for option in arguments)
    if origin is typing.Literal:
        return value in arguments
    if not isinstance(value, origin or hint):
        return False
    if origin is list:
        return all(has_type(item, arguments[0]) for item in value)
    if origin is tuple:
        return all(has_type(item, inner) for item, inner in zip(value, arguments, strict=True))
    if origin is dict:
        return all(
            has_type(key, arguments[0]) and has_type(inner, arguments[1]) for key, inner in value.items()
        )
    if isinstance(value, Result):
        assert_typed(value)
    return True


def assert_typed(result):
    fields = fields_of(type(result))
    assert set(result._data()) <= set(map(camel_case, fields)), "run node scripts/types.js"
    for name, hint in fields.items():
        assert has_type(getattr(result, name), hint), f"{type(result).__name__}.{name} is no {hint}"


@pytest.mark.parametrize("table", sorted({made["table"] for made in CALLS}))
def test_the_package_gives_the_cores_results(table):
    for made in (made for made in CALLS if made["table"] == table):
        schema, answer, options = made["schema"], made["answer"] or "", made["options"] or {}
        # An unoptimised build on a busy machine must not meet the deadline.
        found, expected = replay(made["call"], schema, answer, {**options, "timeout": None}), made["result"]
        if isinstance(found, Result):
            assert_typed(found)
            found = found.to_dict()
        if ASTRAL.search(json.dumps(made, ensure_ascii=False)):
            found, expected = without_units(found), without_units(expected)
        assert found == expected, made["name"]


def test_a_comparison_and_a_failure_have_their_types():
    failures = []
    schema = {"properties": {"n": {"minimum": 1}}}
    before = misfit.batch(schema, [{"id": "a", "n": 1}, {"id": "b", "n": 0}], on_failures=failures.extend)
    after = misfit.batch(schema, [{"id": "a", "n": 0}, {"id": "b", "n": 1}])
    for result in (before, misfit.compare(before, after), failures[0]):
        assert_typed(result)
