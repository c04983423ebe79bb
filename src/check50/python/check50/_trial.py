"""Runs one check in this process, and words its result as check50 does."""

from __future__ import annotations

import os
import re
import signal

from . import _link, _record, internal
from ._failures import Failure, judged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ._checks import Check

MAX_TEXT = 1 << 16
MAX_ITEMS = 10_000
MAX_DEPTH = 32
MAX_TURNS = 200


def perform(find: Callable[[], Check], folder: str, state: str | None) -> dict[str, object]:
    passed: bool | None = True
    verdict, details, max_log_lines = "AC", "", 100
    cause = returned = None
    try:
        check = find()
        max_log_lines = check.max_log_lines
        returned = _pickled(_call(check, folder, _unpickled(state)))
    except Failure as failure:
        passed, verdict, details = False, failure.verdict, failure.details
        cause = getattr(failure, "payload", {"rationale": type(failure).__name__, "help": None})
    except BaseException as error:  # noqa: BLE001
        passed, verdict, details = None, "JE", explanation(error)
        cause = {
            "rationale": "check50 ran into an error while running checks!",
            "error": {
                "type": type(error).__name__,
                "value": str(error),
                "traceback": _frames(error),
                "data": getattr(error, "payload", {}),
            },
        }
    if not passed:
        details = "\n".join(filter(None, [details, *_absent_dependencies()]))
    log = _record.lines
    result = {
        "passed": passed,
        "verdict": verdict,
        "details": details,
        "cause": cause,
        "log": log if len(log) <= max_log_lines else ["...", *log[-max_log_lines:]],
        "data": _record.payload,
        "warnings": _record.warnings if passed else [],
        "conversation": [] if passed else _record.conversation[-MAX_TURNS:],
    }
    return {key: plain(value) for key, value in result.items()} | {"state": returned}


def _call(check: Check, folder: str, state: object) -> object:
    def expire(*_: object) -> None:
        raise judged(Failure(f"check timed out after {check.timeout} seconds"), "TLE")

    internal.run_dir = internal.run_root_dir / folder
    os.chdir(internal.run_dir)
    _record.conceal()
    _record.payload.clear()
    internal.check_running = True
    for hook in internal.register.before:
        hook()
    code = getattr(check.function, "__code__", None)
    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, check.timeout)
    try:
        returned = check.function(state) if code and code.co_argcount else check.function()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    if internal.register.after_this or internal.register.after:
        _link.ask("returned")
    while internal.register.after_this:
        internal.register.after_this.pop()()
    for hook in internal.register.after:
        hook()
    return returned


def _absent_dependencies() -> list[str]:
    """check50 would have installed these, so a failure may not be the student's."""
    listed = internal.load_config(internal.check_dir)["dependencies"]
    names = [match[1] for line in listed if (match := re.match(r"([\w.-]+)($|[ <>=!~;\[])", line))]
    return [
        f"the suite depends on {name}, which is not installed: python3 -m pip install {name}"
        for name in names
        if name != "cs50" and not _is_installed(name)
    ]


def _is_installed(name: str) -> bool:
    from importlib import metadata

    try:
        metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return False
    return True


def note_student_code() -> None:
    """From here on, a crash of this process may be the student's doing."""
    _link.ask("student_code")


def _pickled(value: object) -> str | None:
    if value is None:
        return None
    import pickle

    return pickle.dumps(value).hex()


def _unpickled(text: str | None) -> object:
    if text is None:
        return None
    import pickle

    return pickle.loads(bytes.fromhex(text))


def _frames(error: BaseException) -> list[str]:
    """The traceback, less this package's frames, with the suite's files under their own names."""
    import traceback

    own = os.path.dirname(__file__)
    frames = [one for one in traceback.extract_tb(error.__traceback__) if own not in one.filename]
    return [_with_short_paths(frame) for frame in traceback.format_list(frames)]


def _with_short_paths(text: str) -> str:
    return text.replace(f"{internal.check_dir}/", "")


def explanation(error: BaseException) -> str:
    import traceback

    summary = _with_short_paths("".join(traceback.format_exception_only(type(error), error)))
    return "".join([*_frames(error)[-5:], summary]).rstrip()


def plain(value: object, depth: int = 0) -> object:
    """Any value as JSON can hold it, and of a bounded size."""
    if value is None or (isinstance(value, (int, float)) and abs(value) < 1e300):
        return value
    if isinstance(value, dict) and depth < MAX_DEPTH:
        items = list(value.items())[:MAX_ITEMS]
        return {plain(str(key)): plain(item, depth + 1) for key, item in items}
    if isinstance(value, (list, tuple, set, frozenset)) and depth < MAX_DEPTH:
        return [plain(item, depth + 1) for item in list(value)[:MAX_ITEMS]]
    return str(value)[:MAX_TEXT].encode(errors="replace").decode()
