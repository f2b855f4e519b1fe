"""No call can hang or take the interpreter down.

No test here measures time. Each gives a call work that would take hours, so it fails by not ending.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import misfit
import pytest
from support import ENDLESS_ANSWER, ENDLESS_SCHEMA

PATIENCE = 300
PASSWORD = {"type": "string", "pattern": "^(?=.*\\d)(\\w+)+$"}
on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or fork")


def run_program(program, *, as_file=None):
    header = f"import misfit, os, signal, sys, threading\nSCHEMA, ANSWER = {ENDLESS_SCHEMA!r}, {ENDLESS_ANSWER!r}\n"
    if as_file:
        as_file.write_text(header + program)
    command = [sys.executable, as_file] if as_file else [sys.executable, "-c", header + program]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


@pytest.mark.parametrize(
    "schema",
    [
        ENDLESS_SCHEMA,
        'import { z } from "zod";\nexport const Word = z.string().trim().regex(/^(?=a)(a+)+$/i);',
    ],
)
def test_a_pattern_that_backtracks_is_stopped(schema):
    report = misfit.check(schema, ENDLESS_ANSWER, timeout=0.2)
    assert (report.outcome, report.status) == ("unchecked", "stopped")
    assert report.notes[0].message.startswith("The check was stopped after 0.2 s.")


def test_the_report_points_at_the_pattern():
    report = misfit.check(ENDLESS_SCHEMA, ENDLESS_ANSWER, timeout=0.2)
    (note,) = report.notes
    assert ENDLESS_SCHEMA["pattern"] in note.message
    assert json.loads(report.schema_text[note.span.start : note.span.end]) == ENDLESS_SCHEMA["pattern"]


def test_every_call_has_the_deadline():
    schema = misfit.Schema(ENDLESS_SCHEMA, timeout=0.2)
    assert schema.verdict(ENDLESS_ANSWER).outcome == "none"
    with pytest.raises(TimeoutError, match="stopped after 0.2 s"):
        schema.repair(ENDLESS_ANSWER)


def test_a_long_walk_is_stopped_too():
    schema = {"items": {"allOf": [{"minimum": bound} for bound in range(100)]}}
    assert misfit.check(schema, [100] * 50_000, timeout=1e-6).status == "stopped"


def test_a_pattern_that_backtracks_still_gives_its_result_after_another_was_stopped():
    misfit.check(ENDLESS_SCHEMA, ENDLESS_ANSWER, timeout=0.1)
    schema = misfit.Schema(PASSWORD, timeout=None)
    with ThreadPoolExecutor(4) as pool:
        outcomes = [report.outcome for report in pool.map(schema.check, ['"abc1"', '"abc"'] * 20)]
    assert outcomes == ["passed", "failed"] * 20


def test_in_a_batch_only_the_slow_record_is_lost():
    schema = {"type": "object", "properties": {"word": {"anyOf": [{"type": "integer"}, ENDLESS_SCHEMA]}}}
    records = [{"word": 1}, {"word": json.loads(ENDLESS_ANSWER)}, {"word": 2}]
    run = misfit.batch(schema, records, timeout=3)
    assert (run.outcome, run.passed, run.complete) == ("unchecked", 2, True)
    assert [(group.kind, group.lines) for group in run.groups] == [("stopped", [2])]


def test_without_an_interpreter_to_start_the_report_says_so():
    program = "sys.frozen = True\nprint(misfit.check(SCHEMA, '\"a\"').notes[0].message)"
    assert "has no Python interpreter to start" in " ".join(run_program(program))


def test_a_script_needs_no_main_guard(tmp_path):
    program = "print('once', misfit.check(SCHEMA, '\"a\"', timeout=None).outcome)"
    assert run_program(program, as_file=tmp_path / "script.py") == ["once", "passed"]


@pytest.mark.skipif(sys.platform != "linux", reason="it counts in /proc")
def test_an_ordinary_call_starts_no_thread_or_process():
    program = """
misfit.check({"pattern": "^(?!-)[a-z-]+$"}, '"abc"').raise_for_outcome()
misfit.batch({"pattern": "^(a+)+$"}, ['"aaa"']).raise_for_outcome()
print(len(os.listdir("/proc/self/task")), "misfit._matcher" in sys.modules)
"""
    assert run_program(program) == ["1", "False"]


@on_posix
def test_a_fork_starts_a_process_of_its_own():
    program = """
schema = misfit.Schema(SCHEMA, timeout=None)
assert schema.check('"a"')
if os.fork() == 0:
    os._exit(0 if schema.check('"aa"') else 1)
print(os.wait()[1], schema.check('"b"').outcome)
"""
    assert run_program(program) == ["0", "failed"]


@on_posix
@pytest.mark.parametrize(
    "call",
    [
        "schema.check(ANSWER)",
        "schema.batch([ANSWER + ' ' * 100_000] * 20)",
        "schema.batch(__import__('itertools').repeat('1'))",
    ],
)
def test_ctrl_c_ends_a_call_and_the_schema_stays_usable(call):
    program = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
schema = misfit.Schema(SCHEMA, timeout=None)
try:
    # The timer's thread can run only if the call has released the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    {call}
except KeyboardInterrupt:
    print("interrupted", schema.check('"a"').outcome)
"""
    assert run_program(program) == ["interrupted", "passed"]


@on_posix
def test_the_child_does_not_outlive_a_parent_that_is_killed():
    # The pipe reaches its end only when the parent and the child, which inherits it, are both gone.
    reading, writing = os.pipe()
    program = f"""
import misfit
schema = misfit.Schema({ENDLESS_SCHEMA!r}, timeout=None)
print(schema.check('"a"').outcome, flush=True)
schema.check({ENDLESS_ANSWER!r})
"""
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, pass_fds=[writing]
    ) as parent:
        os.close(writing)
        assert parent.stdout.readline() == b"passed\n"
        parent.send_signal(signal.SIGKILL)
    with open(reading, "rb") as pipe:
        assert pipe.read() == b""


def test_a_panic_becomes_an_exception():
    with pytest.raises(misfit.InternalError, match="Misfit has a bug: out of bounds"):
        misfit._native.panic("out of bounds")
    assert misfit.check({"minimum": 1}, "1")


def test_the_deepest_answer_fits_a_small_thread():
    reports = []
    schema = {"type": "array", "items": {"$ref": "#"}}
    usual = threading.stack_size(256 * 1024)
    thread = threading.Thread(
        target=lambda: reports.append(misfit.check(schema, "[" * 256 + "1" + "]" * 256, timeout=None))
    )
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert reports[0].violations[0].path == "$" + "[0]" * 256
