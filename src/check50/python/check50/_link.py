"""Messages to and from juiz: JSON, after its length. `protocol.rs` lists them."""

from __future__ import annotations

import json
import os
import signal
from _thread import allocate_lock

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from typing import Any

_socket = -1
_turn = allocate_lock()


def connect() -> None:
    """Takes the socket off standard input, where a student's `input()` would read it."""
    global _socket
    _socket = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def tell(kind: str, **fields: object) -> None:
    body = json.dumps({"kind": kind, **fields}).encode()
    rest = memoryview(len(body).to_bytes(4, "little") + body)
    while rest:
        rest = rest[os.write(_socket, rest) :]


def receive() -> Any:
    return json.loads(_read(int.from_bytes(_read(4), "little")))


def ask(kind: str, **fields: object) -> Any:
    with _turn:
        # The check's timer must not cut a message in two. No answer takes long.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        try:
            tell(kind, **fields)
            answer = receive()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    if "refusal" in answer:
        raise OSError(answer["refusal"])
    return answer


def _read(length: int) -> bytes:
    pieces = []
    while length:
        pieces.append(os.read(_socket, length))
        if not pieces[-1]:
            os._exit(0)
        length -= len(pieces[-1])
    return b"".join(pieces)
