"""What is particular to Python about one check: the arguments, the spans and the result objects."""

import copy
import dataclasses
import json
import pickle
import subprocess
import sys
from types import SimpleNamespace

import misfit
import pydantic
import pytest
from support import chat_completion, faults

SCHEMA = {"properties": {"name": {"type": "string"}, "qty": {"minimum": 1}}, "required": ["qty"]}
ANSWER = {"name": "bolt", "qty": 0}


@dataclasses.dataclass
class Line:
    name: str
    qty: int


class SdkResponse(pydantic.BaseModel):
    id: str
    kind: str = pydantic.Field(alias="object")
    choices: list[dict]


@pytest.mark.parametrize(
    "answer",
    [
        ANSWER,
        json.dumps(ANSWER),
        json.dumps(ANSWER).encode(),
        json.dumps(ANSWER).encode("utf-8-sig"),
        bytearray(json.dumps(ANSWER).encode()),
        Line(**ANSWER),
        chat_completion(json.dumps(ANSWER)),
        SdkResponse(**chat_completion(json.dumps(ANSWER))),
        SimpleNamespace(status_code=200, content=json.dumps(chat_completion(json.dumps(ANSWER))).encode()),
    ],
)
def test_an_answer_can_be_given_in_many_forms(answer):
    assert faults(misfit.check(SCHEMA, answer)) == [("$.qty", "minimum", "0")]


def test_a_schema_can_be_given_in_many_forms(tmp_path):
    file = tmp_path / "schema.yaml"
    file.write_bytes(b"\xef\xbb\xbfproperties:\r\n  qty: {minimum: 1}\r\n")
    for schema in (SCHEMA, json.dumps(SCHEMA), json.dumps(SCHEMA).encode(), file):
        report = misfit.check(schema, ANSWER)
        span = report.violations[0].schema_span
        assert report.schema_text[span.start : span.end].replace('"', "") == "minimum: 1"
    assert misfit.check(False, "1").outcome == "failed"


@pytest.mark.parametrize("name", ["é", "京都", "😀😀", "\ud83d", "\ude00😀\ud83d", "😀" * 600])
def test_a_span_indexes_a_python_string(name):
    schema = json.dumps({"title": name, **SCHEMA}, ensure_ascii=False)
    answer = json.dumps({"name": name, "qty": -7}, ensure_ascii=False)
    report = misfit.check(schema, answer)
    (violation,) = report.violations
    assert answer[violation.span.start : violation.span.end] == "-7"
    assert violation.span.column == answer.index("-7") + 1
    assert schema[violation.schema_span.start : violation.schema_span.end] == '"minimum": 1'
    assert "^^\n" in str(report)


def test_spans_fit_the_decoded_and_the_repaired_text():
    inner = '{"name": "😀", "qty": 0,}'
    report = misfit.check(SCHEMA, chat_completion(inner), decode=True)
    span = report.violations[0].decoded_span
    assert report.decoded[span.start : span.end] == "0"
    repair = misfit.repair(SCHEMA, inner)
    assert inner[repair.edits[0].span.start : repair.edits[0].span.end] == ","
    assert repair.report.answer_text == repair.text
    assert faults(repair.report) == [("$.qty", "minimum", "0")]


def test_the_carets_stand_under_the_value_after_an_emoji():
    printed = str(misfit.check(SCHEMA, '{"name": "😀",\n"qty": -7}'))
    assert '    2 | "qty": -7}\n      |        ^^\n' in printed


@pytest.mark.parametrize(
    ("schema", "answer", "cause"),
    [
        ("{", "1", "bad-schema"),
        ({"type": "text"}, "1", "bad-schema"),
        (SCHEMA, "", "not-json"),
        (SCHEMA, b'{"qty": 1}\xff', "not-json"),
        (SCHEMA, {"qty": float("nan")}, "not-json"),
        (SCHEMA, "[" * 1000, "too-large"),
    ],
)
def test_a_bad_schema_or_answer_shows_in_the_report(schema, answer, cause):
    report = misfit.check(schema, answer)
    assert report.cause == cause
    assert not report
    assert str(report)


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: misfit.check(SCHEMA, None), "got None"),
        (lambda: misfit.check(7, "1"), "got 7"),
        (lambda: misfit.check(SCHEMA, object()), "cannot read object"),
        (lambda: misfit.check(SCHEMA, LOOP), "Circular"),
        (lambda: misfit.check("{}", Line), "schema comes first"),
        (lambda: misfit.check(SdkResponse(**chat_completion()), "1"), "instance of SdkResponse"),
        (lambda: misfit.check(misfit.Schema(SCHEMA), "1"), "compiled already"),
        (lambda: misfit.check(SCHEMA, "1", maxErrors=1), "no option 'maxErrors'"),
        (lambda: misfit.check(SCHEMA, "1", max_errors="many"), '"max_errors"'),
        (lambda: misfit.check(SCHEMA, "1", gate="ruby"), '"gate"'),
        (lambda: misfit.check(SCHEMA, "1", at="$..["), '"at"'),
        (lambda: misfit.check(SCHEMA, "1", timeout=0), "timeout"),
        (lambda: misfit.check(SCHEMA, "1", timeout="1"), "timeout"),
        (lambda: misfit.rewrite_for(SCHEMA, "acme"), "acme"),
        (lambda: misfit.check_providers(SCHEMA, use="both"), "both"),
        (lambda: misfit.batch(SCHEMA, ANSWER), "not dict"),
        (lambda: misfit.batch(SCHEMA, SimpleNamespace(columns=["a"])), "data frame"),
        (lambda: misfit.batch(SCHEMA, [], on_progress=1), "functions"),
        (lambda: misfit.compare({}, {}), "misfit.batch"),
    ],
)
def test_a_wrong_argument_raises_a_type_error_that_names_it(call, words):
    with pytest.raises(TypeError, match=words):
        call()


def test_an_exception_is_read_as_its_traceback_would_be():
    with pytest.raises(pydantic.ValidationError) as raised:
        pydantic.TypeAdapter(Line).validate_python({"name": "bolt"})
    report = misfit.check(SCHEMA, raised.value)
    assert (report.outcome, report.cause) == ("unchecked", "not-an-answer")
    assert any("$.qty" in note.message for note in report.notes)


def test_documents_may_be_dicts_and_are_named_in_the_print():
    documents = {"https://example.com/qty": {"minimum": 1}}
    report = misfit.check({"$ref": "https://example.com/qty"}, "0", documents=documents)
    assert "rule: minimum, at https://example.com/qty:1:2" in str(report)


def test_a_report_is_built_only_when_it_is_read():
    report = misfit.check(SCHEMA, ANSWER)
    assert report.outcome == "failed"
    assert not report
    assert isinstance(report._source, misfit._native.Finished)
    assert report.violations is report.violations
    assert "notes" not in vars(report)


def test_results_can_be_compared_copied_and_pickled():
    run = misfit.batch(SCHEMA, [ANSWER])
    schema = misfit.Schema(SCHEMA, max_errors=5)
    results = [
        schema.check(ANSWER),
        schema.verdict(ANSWER),
        schema.repair("{'qty': 1}"),
        schema.check_providers(),
    ]
    for result in [*results, schema.rewrite_for("openai"), schema.schema_of(), run, misfit.compare(run, run)]:
        for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
            assert (twin, str(twin), repr(twin)) == (result, str(result), repr(result))
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert pickle.loads(pickle.dumps(schema)).check(ANSWER) == results[0]
    assert repr(results[0]) == "Report(outcome='failed', headline='Does not match')"


def test_changing_a_dict_leaves_the_result_alone():
    schema = misfit.Schema(SCHEMA)
    schema.verdict('{"qty": 1}').to_dict()["outcome"] = "refused"
    assert schema.verdict('{"qty": 1}').to_dict() == {"outcome": "accepted"}


def test_only_a_pass_is_true_and_raises_nothing():
    passed, unchecked = misfit.check(SCHEMA, {"qty": 1}), misfit.check("{", "1")
    assert passed
    passed.raise_for_outcome()
    assert not misfit.Schema(SCHEMA).verdict(ANSWER)
    with pytest.raises(misfit.NotPassedError) as raised:
        unchecked.raise_for_outcome()
    assert raised.value.report is unchecked
    assert str(unchecked) in str(raised.value)
    assert pickle.loads(pickle.dumps(raised.value)).report == unchecked


def test_a_failing_pytest_shows_the_code_frames(tmp_path):
    test = tmp_path / "test_answer.py"
    test.write_text(f"import misfit\ndef test():\n    misfit.check({SCHEMA}, {ANSWER}).raise_for_outcome()\n")
    command = [sys.executable, "-m", "pytest", test]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert '1 | {"name": "bolt", "qty": 0}' in output
    assert "misfit.NotPassedError: Does not match" in output
    assert "_methods.py" not in output


def test_a_report_is_escaped_in_a_notebook():
    assert "<script>" not in misfit.check({"type": "integer"}, '"<script>"')._repr_html_()


def test_the_package_needs_no_other():
    program = """
import sys
sys.modules.update(pydantic=None, typing_extensions=None)
import misfit
print(misfit.check({"minimum": 1}, "0").violations[0].span.end)
misfit.check(int, "1")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert result.stdout == "1\n"
    assert "TypeError: To use <class 'int'> as a schema, install Pydantic" in result.stderr


def test_the_stubs_fit_the_extension(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "misfit._native"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
