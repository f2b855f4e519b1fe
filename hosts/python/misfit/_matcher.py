"""The child process for patterns that backtrack. See src/matcher.rs.

It runs as a script, in an interpreter that loads only the extension module. So it starts in milliseconds, and
needs no `__main__` guard in the caller's program.
"""

import importlib
import os
import sys

# Some patterns fill any memory long before the deadline. The child should fail, and not the machine.
_MOST_BYTES = 4 << 30


def command() -> tuple[str, list[str]]:
    # In a frozen program, `sys.executable` would start the whole program again.
    if not sys.executable or getattr(sys, "frozen", False):
        raise RuntimeError("this program has no Python interpreter to start")
    return sys.executable, ["-I", "-S", __file__]


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        most, _ = resource.getrlimit(resource.RLIMIT_AS)
        if most == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
    sys.path.append(os.path.dirname(__file__))
    importlib.import_module("_native").serve_matches()


if __name__ == "__main__":
    _serve()
