"""check50's interface for suites, over juiz's sandboxes."""

from pexpect import EOF

from . import internal, regex
from ._checks import check, hidden, import_checks
from ._failures import Failure, Mismatch, Missing
from ._files import exists, hash, include
from ._record import data, log
from ._run import run

__version__ = "3.5.0"
__all__ = [
    "EOF",
    "Failure",
    "Mismatch",
    "Missing",
    "check",
    "data",
    "exists",
    "hash",
    "hidden",
    "import_checks",
    "include",
    "internal",
    "log",
    "regex",
    "run",
]
