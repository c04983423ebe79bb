"""Checks that are written in `.cs50.yml`, as `config.rs` hands them over."""

from __future__ import annotations

from ._run import run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def function_for(written: Any) -> Callable[[], None]:
    def function() -> None:
        for step in written["steps"]:
            program = run(_unescaped(step["run"]))
            if step["stdin"] is not None:
                program.stdin(_unescaped(step["stdin"]), prompt=False)
            if step["stdout"] is not None:
                program.stdout(_unescaped(step["stdout"]), regex=False)
            program.exit(step["exit"])

    function.__name__, function.__doc__ = written["name"], written["description"]
    return function


def _unescaped(text: str) -> str:
    """check50 reads these as Python's string literals, so a backslash starts an escape."""
    try:
        return text.encode("latin-1", "backslashreplace").decode("unicode_escape")
    except UnicodeDecodeError:
        return text
