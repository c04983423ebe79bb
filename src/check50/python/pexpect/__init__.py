"""The two names that suites take from pexpect."""

from .exceptions import EOF, TIMEOUT

__all__ = ["EOF", "TIMEOUT"]
