"""Runs the examples in the docs. A comment on a line of its own is what the code above it prints."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "hosts/python/DESCRIPTION.md"])
def test_the_examples_print_what_they_say(page, tmp_path):
    # A page's examples build on each other.
    text = (ROOT / page).read_text(encoding="utf-8")
    program = "".join(re.findall(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL))
    expected = re.findall(r"^#(?: (.*))?$", program, re.MULTILINE)
    command = [sys.executable, "-X", "utf8", "-c", program]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert result.stderr == ""
    assert expected
    assert result.stdout.splitlines() == expected
