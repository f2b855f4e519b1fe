"""A real class decides, and its errors are placed in the answer's text."""

import contextvars
import dataclasses
import datetime
import json
from typing import Annotated, Literal

import misfit
import pytest
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)
from support import chat_completion, faults


class Line(BaseModel):
    sku: str
    qty: int = Field(ge=1)

    @field_validator("sku")
    @classmethod
    def is_in_stock(cls, sku):
        if sku == "gone":
            raise ValueError("out of stock")
        if sku == "crash":
            raise KeyError(sku)
        if sku == "interrupt":
            raise KeyboardInterrupt
        return sku


class Order(BaseModel):
    lines: list[Line]
    count: int = 1

    @model_validator(mode="after")
    def adds_up(self):
        assert self.count == len(self.lines), "count is wrong"
        return self


GOOD, GONE = '{"sku": "a", "qty": 1}', '{"sku": "gone", "qty": 1}'


def test_a_custom_validators_error_is_placed():
    report = misfit.check(Order, f'{{"lines": [{GOOD}, {GONE}], "count": 2}}')
    assert (report.outcome, report.status, report.gate) == ("failed", "valid", "pydantic")
    assert faults(report) == [("$.lines[1].sku", "value_error", '"gone"')]
    assert report.gates["pydantic"].printed == "lines.1.sku: Value error, out of stock [type=value_error]"
    assert report.retry_prompt().count("out of stock") == 1
    assert "Pydantic (your class): refused" in str(report)
    assert "estimate" not in str(report)


def test_a_models_validator_is_placed_at_its_object():
    assert faults(misfit.check(Order, ' {"lines": []}')) == [("$", "assertion_error", '{"lines": []}')]


def test_the_violations_are_the_classs_errors_in_the_order_of_the_text():
    answer = '{"count": "3", "lines": [{"qty": 0, "sku": "gone"}, {"sku": "a", "qty": "0"}, {"sku": "b"}]}'
    assert faults(misfit.check(Order, answer)) == [
        ("$.lines[0].qty", "minimum", "0"),
        ("$.lines[0].sku", "value_error", '"gone"'),
        ("$.lines[1].qty", "greater_than_equal", '"0"'),
        ("$.lines[2]", "required", '{"sku": "b"}'),
    ]
    report = misfit.check(Order, answer, max_errors=2)
    assert (len(report.violations), report.truncated) == (2, True)


def test_what_the_class_converts_passes_unless_it_is_strict():
    class Strict(Line):
        model_config = ConfigDict(strict=True)

    answer = '{"sku": "a", "qty": "2"}'
    report = misfit.check(Line, answer)
    assert (report.outcome, report.violations[0].let_through) == (
        "passed",
        {"pydantic": 'Pydantic turns "2" into 2.'},
    )
    assert faults(misfit.check(Strict, answer)) == [("$.qty", "type", '"2"')]
    assert misfit.repair(Line, answer).text == answer
    assert misfit.repair(Strict, answer).text == '{"sku": "a", "qty": 2}'
    assert misfit.check(Line, answer, gate="ajv").outcome == "failed"


class Text(BaseModel):
    type: Literal["text"]
    text: Annotated[str, AfterValidator(lambda text: float(text) and text)]

    @model_validator(mode="after")
    def is_not_one(self):
        assert self.text != "1"
        return self


class Image(BaseModel):
    type: Literal["image"]
    url: str


@pytest.mark.parametrize("block", [Text | Image, Annotated[Text | Image, Field(discriminator="type")]])
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('{"type": "text", "text": "x"}', ("$[0].text", "value_error", '"x"')),
        ('{"type": "text", "text": "1"}', ("$[0]", "assertion_error", '{"type": "text", "text": "1"}')),
        ('{"type": "text", "text": 1}', ("$[0].text", "type", "1")),
        ('{"type": "image"}', ("$[0]", "required", '{"type": "image"}')),
    ],
)
def test_a_unions_labels_are_not_taken_for_keys(block, answer, expected):
    assert faults(misfit.check(list[block], f"[{answer}]")) == [expected]


def test_aliases_and_keys_are_followed():
    class Stock(BaseModel):
        model_config = ConfigDict(populate_by_name=True)
        by_shelf: dict[int, Line] = Field({}, alias="byShelf")

    assert faults(misfit.check(Stock, f'{{"byShelf": {{"7": {GONE}}}}}')) == [
        ('$.byShelf["7"].sku', "value_error", '"gone"')
    ]
    assert misfit.check(Stock, f'{{"byShelf": {{"top": {GOOD}}}}}').violations[0].path == "$.byShelf.top"
    assert misfit.check(Stock, f'{{"by_shelf": {{"7": {GOOD}}}}}').outcome == "passed"
    assert misfit.check(Stock, '{"other": 1}').cause == "nothing-checked"


@pytest.mark.parametrize(
    "wrap",
    [
        chat_completion,
        lambda text: chat_completion(calls=[text]),
        lambda text: repr(chat_completion(text)),
        lambda text: repr({"type": "message", "role": "assistant", "stop_reason": "tool_use", "content": [
            {"type": "tool_use", "id": "1", "name": "save", "input": {**json.loads(text), "ok": True}}
        ]}),
    ],
)  # fmt: skip
def test_the_class_is_run_on_the_answer_inside_a_response(wrap):
    assert misfit.check(Line, wrap(GOOD)).outcome == "passed"
    ((path, _, text),) = faults(misfit.check(Line, wrap(GONE)))
    assert (path, text.strip("\\\"'")) == ("$.sku", "gone")


def test_the_class_gets_the_very_text_once():
    texts = []

    class Spy(Line):
        @classmethod
        def model_validate_json(cls, text):
            texts.append(text)
            return super().model_validate_json(text)

    answer = '{"sku":  "\\u00e9", "qty": 1.0}'
    misfit.check(Spy, chat_completion(answer))
    assert texts == [answer]


def test_each_part_is_judged_and_the_whole_describes_the_one_that_fails():
    report = misfit.check(Line, chat_completion(calls=['{"sku": "a", "qty": "1"}', GOOD, GONE]))
    assert [part.report.outcome for part in report.parts] == ["passed", "passed", "failed"]
    assert (report.outcome, report.violations[0].keyword) == ("failed", "value_error")


class Optional(BaseModel):
    label: str = ""
    score: float = 0


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (chat_completion('{"label": "a"}', finish_reason="length"), "cut-off"),
        ({"label": "a", "at": 1, "output": {"label": 1, "score": "x"}}, "answer-inside"),
        ('```json\n{"label": "a"}\n```', "not-json"),
        ('{"logprob": NaN, "output": {"label": 1}}', "not-json"),
        (b'{"label": "a"}\xff', "not-json"),
        ('{"label": "\ud83d"}', "not-json"),
    ],
)
def test_what_did_not_arrive_as_the_whole_answer_never_passes(answer, cause):
    report = misfit.check(Optional, answer)
    assert (bool(report), report.cause) == (False, cause)


@pytest.mark.parametrize(
    "answer",
    [
        '{"score": NaN}',
        '{"score": "1e3"}',
        '{"label": "\\ud83d"}',
        '{"label": 1}',
        "{'label': 'a'}",
        "[]",
        "",
    ],
)
def test_the_outcome_is_the_classs_own(answer):
    try:
        Optional.model_validate_json(answer)
        expected = "passed"
    except ValidationError:
        expected = "failed"
    assert misfit.check(Optional, answer).outcome == expected


def test_a_repaired_or_restored_text_is_judged_by_the_class():
    assert faults(misfit.repair(Line, "{'sku': 'gone', 'qty': 1,}").report) == [
        ("$.sku", "value_error", '"gone"')
    ]
    restored = misfit.restore(dict[str, Line], f'{{"value": [{{"key": "a", "value": {GONE}}}]}}', "openai")
    assert faults(restored.report) == [("$.a.sku", "value_error", '"gone"')]


def test_a_validator_that_crashes_leaves_the_answer_unchecked():
    report = misfit.check(Line, {"sku": "crash", "qty": 1})
    assert report.outcome == "unchecked"
    assert "KeyError: 'crash' (test_pydantic.py, line" in str(report)


def test_an_interrupt_in_a_validator_reaches_the_caller():
    schema = misfit.Schema(Line)
    with pytest.raises(KeyboardInterrupt):
        schema.check({"sku": "interrupt", "qty": 1})
    with pytest.raises(KeyboardInterrupt):
        schema.batch([{"sku": "interrupt", "qty": 1}])
    assert schema.check(GOOD)


def test_a_batch_groups_the_classs_errors():
    skus = ["a", "gone", "gone", "crash"]
    records = [{"output": json.dumps({"sku": sku, "qty": "1"})} for sku in skus] + [
        {"output": "{'sku': 'gone', 'qty': 1}"}
    ]
    failures = []
    run = misfit.batch(Line, records, at="$.output", on_failures=failures.extend)
    assert (run.passed, run.failed, run.repairable) == (1, 3, 0)
    groups = [(group.label, group.count) for group in run.groups]
    assert groups == [("$.sku value_error", 2), ("Your class raised an exception", 1), ("Not JSON", 1)]
    assert "out of stock" in failures[0].message
    assert "KeyError" in failures[2].message
    assert "estimate" not in str(run)


def test_validators_run_in_the_callers_context_and_may_call_misfit():
    least = contextvars.ContextVar("least")

    def is_enough(qty):
        assert misfit.check({"minimum": least.get()}, str(qty))
        return qty

    least.set(2)
    padding = " " * 100_000
    run = misfit.batch(Annotated[int, AfterValidator(is_enough)], [f"{qty}{padding}" for qty in range(8)])
    assert (run.passed, run.failed) == (6, 2)


@pytest.mark.parametrize(
    "field", [Field(pattern=r"^\p{Han}+$"), Field(max_length=1, json_schema_extra={"required": True})]
)
def test_a_keyword_that_misfit_cannot_read_is_left_to_the_class(field):
    schema = misfit.Schema(list[Annotated[str, field]])
    report = schema.check(["京"])
    assert (report.outcome, report.verdict.outcome) == ("passed", "schema-refused")
    assert [issue.fatal for issue in report.schema_issues] == [False]
    assert [violation.path for violation in schema.check(["京", "no"]).violations] == ["$[1]"]


def test_formats_are_left_to_the_class():
    report = misfit.check(list[datetime.date], ["2025-02-30"])
    assert (faults(report), report.notes) == ([("$[0]", "date_from_datetime_parsing", '"2025-02-30"')], [])
    assert "not enforced" not in str(report)


def test_any_type_that_pydantic_takes_is_a_schema():
    @dataclasses.dataclass
    class Point:
        x: int

    class Socket:
        pass

    class Holder(BaseModel):
        model_config = ConfigDict(arbitrary_types_allowed=True)
        socket: Socket | None = None
        ratio: float = float("nan")

    assert faults(misfit.check(Point, '{"x": "a"}')) == [("$.x", "type", '"a"')]
    assert misfit.check(TypeAdapter(list[Line]), f"[{GONE}]").violations[0].path == "$[0].sku"
    assert misfit.check(Holder, '{"ratio": 1}').outcome == "passed"
    assert misfit.check(Holder, '{"socket": 1}').outcome == "failed"
    assert json.loads(misfit.schema_of(Order).text) == Order.model_json_schema()
    with pytest.raises(TypeError, match="Pydantic cannot use"):
        misfit.check(Socket, "1")
