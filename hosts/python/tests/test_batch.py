"""Logs from paths, files and iterables, shared among threads."""

import csv
import io
import json
from html.parser import HTMLParser

import misfit
import pytest
from support import chat_completion

SCHEMA = {"type": "object", "properties": {"qty": {"type": "integer", "minimum": 1}}, "required": ["qty"]}
RECORDS = [{"id": f"q{qty}", "note": "é😀", "output": {"qty": qty}} for qty in (1, 0, 2)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in RECORDS)


def figures(run):
    return run.total, run.passed, [(group.label, group.lines) for group in run.groups]


def test_a_log_can_be_given_in_many_forms(tmp_path):
    logs = [LINES.encode(), io.StringIO(LINES), io.BytesIO(LINES.encode()), RECORDS, iter(LINES.splitlines())]
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file = tmp_path / f"{encoding}.jsonl"
        file.write_bytes(LINES.encode(encoding))
        logs += [file, str(file)]
    for log in logs:
        assert figures(misfit.batch(SCHEMA, log, at="$.output")) == (3, 2, [("$.qty minimum", [2])])
    assert f"{file}: 3 answers" in str(misfit.batch(SCHEMA, file, at="$.output"))
    with pytest.raises(FileNotFoundError):
        misfit.batch(SCHEMA, tmp_path / "none.jsonl")


def test_each_item_of_an_iterable_is_one_record_whatever_it_holds():
    answers = [
        '{\n"qty": 1\n}',
        "Sorry,\nno.",
        "",
        None,
        b'{"qty": 1}\xf8{"qty": 1}',
        chat_completion('{"qty": 2}'),
    ]
    failures = []
    run = misfit.batch(SCHEMA, answers, on_failures=failures.extend)
    assert (run.total, run.passed) == (6, 2)
    assert [failure.number for failure in failures] == [2, 3, 4, 5]
    assert misfit.batch({"type": "array"}, [[1, 2], [3]]).total == 2


def test_a_list_that_the_path_names_is_within_each_record():
    good, bad = ({"output": {"qty": qty}} for qty in (1, 0))
    records = [{**good, "tries": tries} for tries in ([good, good], [good, bad], None)]
    run = misfit.batch(SCHEMA, records, at="$.tries[*].output")
    assert (run.total, run.passed, run.failed) == (3, 1, 2)
    assert misfit.batch(SCHEMA, [good, bad], at="$[*].output").passed == 1


def test_a_log_that_is_empty_or_needs_a_field_does_not_pass():
    assert misfit.batch(SCHEMA, []).outcome == "unchecked"
    run = misfit.batch(SCHEMA, RECORDS)
    assert (bool(run), run.at) == (False, "$.output")


def as_csv(records):
    rows = io.StringIO()
    csv.writer(rows).writerows(
        [("id", "note", "output"), *((r["id"], r["note"], json.dumps(r["output"])) for r in records)]
    )
    return rows.getvalue()


@pytest.mark.parametrize(
    "write",
    [
        lambda records: "\n\n".join(map(json.dumps, records)),
        lambda records: json.dumps(records, indent=1),
        as_csv,
    ],
)
def test_threads_give_the_summary_that_one_thread_does(write):
    # Several blocks, with one record that is longer than a block.
    notes = ["x\n" * (200_000 if index == 900 else 250) for index in range(2000)]
    records = [
        {"id": f"q{index}", "note": note, "output": {"qty": index % 7}} for index, note in enumerate(notes)
    ]
    log, schema = write(records).encode(), misfit.Schema(SCHEMA, at="$.output", timeout=None)
    totals, failures = [], []
    run = schema.batch(
        log, on_progress=lambda so_far: totals.append(so_far.total), on_failures=failures.extend
    )
    assert run.to_dict() == json.loads(schema._call_core('"batch"', log))
    assert [failure.number for failure in failures] == list(range(1, 2001, 7))
    assert totals[0] < totals[-1] == 2000


def test_an_exception_of_the_log_or_a_callback_ends_the_run():
    def records():
        yield from [{"qty": 0, "note": "x" * 1000}] * 2000
        raise LookupError

    with pytest.raises(LookupError):
        misfit.batch(SCHEMA, records())
    with pytest.raises(ZeroDivisionError):
        misfit.batch(SCHEMA, records(), on_failures=lambda _: 1 / 0)


def test_a_run_can_be_held_to_a_bar():
    run = misfit.batch(SCHEMA, RECORDS, at="$.output")
    run.raise_for_outcome(min_pass=60)
    for bar in (None, 70):
        with pytest.raises(misfit.NotPassedError, match=r"\$\.qty minimum"):
            run.raise_for_outcome(min_pass=bar)
    # As 0.95%, this run would clear it.
    with pytest.raises(TypeError, match='"min_pass": expected a percentage'):
        run.raise_for_outcome(min_pass=0.95)


def test_two_runs_are_compared_case_by_case():
    later = [{**record, "output": {"qty": 0}} for record in RECORDS]
    comparison = misfit.compare(*(misfit.batch(SCHEMA, log, at="$.output") for log in (RECORDS, later)))
    assert [case.id for case in comparison.pairs.broke.cases] == ["q1", "q2"]
    assert "Broke: 2 cases" in str(comparison)


def test_a_comparison_is_true_only_if_the_second_run_holds_up():
    whole, short = (misfit.batch(SCHEMA, log, at="$.output") for log in (RECORDS, RECORDS[:1]))
    assert misfit.compare(whole, whole)
    assert not misfit.compare(whole, short)
    assert misfit.compare(misfit.batch(SCHEMA, RECORDS), whole).outcome == "unchecked"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_run_draws_as_a_table_in_which_the_users_text_stays_text():
    markup = "<img src=x>&amp;"
    log = io.StringIO(json.dumps({"id": markup, "model": markup, "output": {markup: markup}}))
    log.name = markup
    schema = {"additionalProperties": {"type": "integer"}}
    page = Page(misfit.batch(schema, log, at="$.output", by="$.model")._repr_html_())
    assert page.tags == {"div", "p", "b", "code", "table", "thead", "tbody", "tr", "th", "td"}
    # The log's name, the run's, the path, the value and the id.
    assert page.text.count(markup) == 5
