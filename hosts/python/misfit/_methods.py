"""What the results can do. Their fields are in `types.py`, and every word that they print is the core's."""

from __future__ import annotations

import html
import json
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._result import Result
from ._texts import as_string, to_json

if TYPE_CHECKING:
    from typing_extensions import Self


class SchemaSource(NamedTuple):
    """A schema as the core is given it. The options are JSON."""

    name: str
    text: str | bytes
    options: str | None


class NotPassedError(Exception):
    """An answer or a batch did not pass. The message is the whole report, which is also in `report`."""

    def __init__(self, message: str, report: Any = None) -> None:
        super().__init__(message)
        self.report = report


class _Printable(Result):
    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


class _WithOutcome(Result):
    """Most callers read only the outcome, so it is there from the start."""

    __slots__ = ("outcome",)
    outcome: str

    @classmethod
    def _of(cls, source: dict[str, Any] | str, context: Any = None) -> Self:
        result = super()._of(source, context)
        result.outcome = result._data()["outcome"]
        return result

    def __bool__(self) -> bool:
        """Whether it passed. So `assert report` cannot pass by mistake."""
        return self.outcome in ("passed", "accepted")


class VerdictMethods(_WithOutcome):
    pass


class ReportMethods(_WithOutcome, _Printable):
    _summary_fields = ("outcome", "headline")
    _context: tuple[SchemaSource, str | bytes]

    @property
    def answer_text(self) -> str:
        """The text that the spans in the answer index. For an object, it is the JSON that Misfit wrote."""
        return as_string(self._context[1])

    @property
    def schema_text(self) -> str:
        """The text that the spans in the schema index."""
        return as_string(self._context[0].text)

    def retry_prompt(self) -> str:
        """A short message that tells the model what to correct. Empty if the model is not at fault."""
        return str(call_core({"retryPrompt": self._data()}))

    def raise_for_outcome(self) -> None:
        """Raises `NotPassedError`, with the whole report as its message, unless the answer passed."""
        __tracebackhide__ = True
        if not self:
            raise NotPassedError(f"{self._data()['headline']}\n\n{self}", self)

    def __str__(self) -> str:
        """As `misfit check` prints it."""
        schema, answer = self._context
        # A finished report needs no schema, and so nothing is compiled or run again.
        return _printed(
            _native.Compiled(SchemaSource("", "", None), None, None), {"report": self._data()}, schema, answer
        )


class RepairMethods(Result):
    _summary_fields = ("text", "edits", "report")

    def _context_of_fields(self) -> Any:
        # The report is about the new text.
        return self._context[0], self._data()["text"]


class ProviderReportMethods(_Printable):
    _context: tuple[SchemaSource, dict[str, Any]]

    def __repr__(self) -> str:
        outcomes = (f"{target}: {found['outcome']}" for target, found in self._data()["targets"].items())
        return f"<ProviderReport {self._data().get('problem') or ', '.join(outcomes)}>"

    def __str__(self) -> str:
        """As `misfit providers` prints it."""
        schema, task = self._context
        return _printed(_native.Compiled(schema, None, None), task, schema, "")


class BatchSummaryMethods(_WithOutcome):
    _summary_fields = ("outcome", "total", "passed", "failed")
    # The name of the log.
    _context: str

    def raise_for_outcome(self, min_pass: float | None = None) -> None:
        """Raises `NotPassedError` unless every record passed, or `min_pass` percent of them, such as 98.

        With the option `by`, it raises if a later run is worse than the first, as `misfit batch` does.
        """
        __tracebackhide__ = True
        printed = _print_logs([self], min_pass)
        if printed["outcome"] != "passed":
            raise NotPassedError(f"{self._context}: {printed['outcome']}\n\n{_both_streams(printed)}", self)

    def __str__(self) -> str:
        """As `misfit batch` prints it."""
        return _both_streams(_print_logs([self]))

    def _repr_html_(self) -> str:
        return _native.batch_html(to_json(self._data()), self._context)


class ComparisonMethods(_WithOutcome, _Printable):
    _summary_fields = ("outcome", "conclusion")
    # Both runs. Nothing if a gate was named, since the command compares no runs in that way.
    _context: list[BatchSummaryMethods] | None

    def __str__(self) -> str:
        """As `misfit batch` prints it for two logs."""
        if self._context:
            return _both_streams(_print_logs(self._context))
        data = self._data()
        return "\n".join([data["conclusion"], *(objection["message"] for objection in data["objections"])])


def call_core(call: dict[str, Any]) -> Any:
    """Makes one of the calls of src/api/call.rs that need no schema."""
    try:
        return json.loads(_native.call(to_json(call)))
    except TypeError as mistake:
        raise in_snake_case(mistake) from None


def in_snake_case(mistake: TypeError) -> TypeError:
    """The core names an option as JavaScript spells it, as in `Bad options, at "minPass": …`."""
    lead, colon, fault = str(mistake).partition(":")
    respelt = re.sub("(?<=[a-z])[A-Z]", lambda capital: f"_{capital[0].lower()}", lead)
    return TypeError(respelt + colon + fault)


def _printed(
    compiled: _native.Compiled, task: dict[str, Any], schema: SchemaSource, answer: str | bytes
) -> str:
    documents = json.loads(schema.options or "{}").get("documents", {})
    command = {
        "task": task,
        "schema": {"name": schema.name, "text": as_string(schema.text)},
        "documents": {uri: {"name": uri, "text": text} for uri, text in documents.items()},
        "answerName": "answer",
    }
    return _both_streams(json.loads(compiled._call_core(to_json({"print": command}), answer)))


def _print_logs(summaries: list[BatchSummaryMethods], min_pass: float | None = None) -> Any:
    logs = [{"file": summary._context, "summary": summary._data()} for summary in summaries]
    return call_core({"printBatch": [logs, {"minPass": min_pass}]})


def _both_streams(printed: dict[str, str]) -> str:
    return (printed["stdout"] + printed["stderr"]).rstrip("\n")
