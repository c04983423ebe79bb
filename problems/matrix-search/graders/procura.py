"""Forwards each call to the interactor."""

from __future__ import annotations

import operator
import os
import sys

__all__ = ["pergunta", "resposta"]

# The pipes move to private descriptors. What the submission prints goes to standard
# error, and its standard input is empty.
_replies = os.fdopen(os.dup(0), "rb")
_calls = os.dup(1)
os.dup2(2, 1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def pergunta(y: int, x: int) -> int:
    """Return the number at row y, column x. Both count from 0 at the top left."""
    _send(b"? %d %d\n" % (operator.index(y), operator.index(x)))
    return int(_receive())


def resposta(y: int, x: int) -> None:
    """Say where N is. Call it exactly once a game, and make no call after it."""
    _send(b"! %d %d\n" % (operator.index(y), operator.index(x)))


def next_game() -> list[int]:
    """Return L, C and N, which are all 0 after the last game."""
    _send(b"next\n")
    return [int(word) for word in _receive().split()]


def _send(line: bytes) -> None:
    try:
        os.write(_calls, line)
    except BrokenPipeError:
        _stop()


def _receive() -> bytes:
    line = _replies.readline()
    if not line:
        _stop()
    return line


def _stop() -> None:
    """End the program: the interactor has given its verdict and gone."""
    sys.stdout.flush()
    os._exit(0)
