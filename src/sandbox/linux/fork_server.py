"""The interpreter's side of a fork server. `fork_server.rs` describes the whole.

`sitecustomize` runs this, and it adds a path hook, which the interpreter calls just before it opens
the main script. The server never returns from that call. Each child does, once it is confined, and
the interpreter then runs the script as it always does.

Most of a child's time goes into copying the pages that it changes, and using an object changes it.
So whatever can be done before the fork is done there.
"""

import sys

MODULES_OF_A_FRESH_START = set(sys.modules)

import _socket
import _thread
import atexit
import ctypes
import gc
import io
import os
from os import _exit, chdir, close, dup2, getpid, setpgid
from resource import RLIMIT_NOFILE, getrlimit, setrlimit

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_GET_TID_ADDRESS = 1, 4, 40
CLONE_PARENT, CLONE_CHILD_CLEARTID, CLONE_CHILD_SETTID = 0x8000, 0x200000, 0x1000000
SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW = 1, 4
SIGKILL, SIGCHLD = 9, 17
MESSAGE_BYTES = 1 << 16
FEW_NEW_OBJECTS = 100_000
STREAMS = (("stdin", "r"), ("stdout", "w"), ("stderr", "w"))

# This kind of library keeps the interpreter's lock during a call, as `os.fork` does.
python = ctypes.PyDLL(None)
before_fork = python.PyOS_BeforeFork
after_fork_in_child = python.PyOS_AfterFork_Child
exit_process = python.exit
syscall = python.syscall
filter_steps = bytearray(MESSAGE_BYTES // 2)
filter_program = (ctypes.c_ulong * 2)(0, ctypes.addressof(ctypes.c_char.from_buffer(filter_steps)))
from_hex = bytes.fromhex


def prepared(*numbers: int) -> "tuple[object, ...]":
    """Convert a system call's number and arguments, which is slow in a child."""
    return tuple(map(ctypes.c_long.from_param, (*numbers, 0, 0, 0, 0)[:6]))


def call(arguments: "tuple[object, ...]") -> None:
    if syscall(*arguments) < 0:
        raise OSError


def receive() -> "tuple[bytes, list[int]]":
    message, attached, _, _ = receive_message(MESSAGE_BYTES, 64)
    return message, [*memoryview(attached[0][2]).cast("i")]


class Ending:
    """Ends a run without freeing the interpreter's objects, if nothing could tell the difference.

    Freeing copies every page that the fork shares, and costs four times the rest of a short run.
    """

    def __init__(self) -> None:
        self.streams: dict[int, object] = {}
        self.outputs: tuple[object, ...] = ()
        self.statuses: list[object] = []
        self.main = vars(sys.modules["__main__"])
        self.watch_system_exit()
        # The first to be registered is called last, after the program's threads have ended.
        atexit.register(self.end_quickly, UsualEnding())

    def note_start(self) -> None:
        self.most_blocks = sys.getallocatedblocks() + FEW_NEW_OBJECTS
        self.frozen = gc.get_freeze_count()

    def watch_system_exit(self) -> None:
        """Note the status that the interpreter reads, with no frame running, as it exits."""
        plain = vars(SystemExit)["code"]

        def read(error: SystemExit) -> object:
            status = plain.__get__(error)
            if sys._getframe().f_back is None:
                self.statuses.append(status)
            return status

        gc.get_referents(vars(SystemExit))[0]["code"] = property(read, plain.__set__)
        python.PyType_Modified(ctypes.py_object(SystemExit))
        # Before 3.12, the built-in one makes no exception object to read.
        if sys.version_info < (3, 12):
            vars(sys)["exit"] = self.exit

    # As a bound method it takes no `self` from a class that holds it, and neither does a built-in.
    def exit(self, *status: object) -> None:
        raise SystemExit(*status)

    def status(self) -> object:
        if self.statuses:
            return 0 if self.statuses[-1] is None else self.statuses[-1]
        # The interpreter removes this name when a script has run to its end.
        return None if "__file__" in self.main or hasattr(sys, "last_value") else 0

    def has_finalizers(self) -> bool:
        # Counting the frozen objects is slow, and a program needs that module to add to them.
        has_frozen = "gc" in sys.modules and gc.get_freeze_count() > self.frozen
        if has_frozen or sys.getallocatedblocks() > self.most_blocks:
            return True
        kinds = {type(it) for it in gc.get_objects() if id(it) not in self.streams}
        return any(hasattr(kind, "__del__") for kind in kinds)

    def end_quickly(self, _: "UsualEnding") -> None:
        if sys._getframe().f_back is not None:
            return
        # After any doubt or failure, the interpreter ends as it usually does.
        try:
            status = self.status()
            outputs = (sys.stdout, sys.stderr)
            is_plain = outputs == self.outputs and not _thread._count()
            is_patched = any(vars(it).keys() - {"mode", "name"} for it in self.streams.values())
            if type(status) is int and is_plain and not is_patched and not self.has_finalizers():
                for stream in outputs:
                    stream.flush()
                if 0 <= status < 256:
                    exit_process(status)
        except BaseException:  # noqa: BLE001, S110
            pass


class UsualEnding:
    """Undoes what would change the interpreter's own ending, when `atexit` lets go of this.

    It does so after its functions have run, and also if the program clears them.
    """

    def __del__(self) -> None:
        del ending.streams, ending.outputs, ending.main
        # A frozen `__main__` would keep the program's objects from being finalized.
        gc.unfreeze()


def address_of_thread_id() -> int:
    """Return where the C library keeps this thread's id, which a child must find updated."""
    address = ctypes.c_long()
    call(prepared(SYS_PRCTL, PR_GET_TID_ADDRESS, ctypes.addressof(address)))
    if ctypes.c_int.from_address(address.value).value != os.getpid():
        raise OSError
    return address.value


def prepare() -> None:
    """Leave the interpreter as each child should find it."""
    for name in set(sys.modules) - MODULES_OF_A_FRESH_START:
        del sys.modules[name]
    call(prepared(SYS_PRCTL, PR_SET_DUMPABLE, 0))
    connect(stand_ins)
    open_streams()
    # A collection in a child would otherwise copy every page that holds an object.
    gc.freeze()
    ending.note_start()
    # The interpreter caches what it looks up, and rewrites code that it has run several times.
    for _ in range(20):
        ending.has_finalizers()
        ending.status()


def fork_for_each_request() -> None:
    """Return only in a child. `requests` is then its own socket to the supervisor."""
    thread_id = address_of_thread_id()
    flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD
    # Architectures differ in which of the last two arguments is the address.
    clone = prepared(SYS_CLONE, flags, 0, 0, thread_id, thread_id)
    # Each request brings a socket, which gets the lowest free number.
    descriptor = os.dup(0)
    # The server has one thread and runs nothing else, so it stays ready to fork.
    before_fork()
    while True:
        close(descriptor)
        if not receive_message(1, 64)[1]:
            raise OSError
        if syscall(*clone) == 0:
            break
    after_fork_in_child()
    dup2(descriptor, REQUESTS)
    close(descriptor)


def connect(descriptors: "list[int]") -> None:
    """Take the standard streams, and then a Landlock ruleset if there is one."""
    for number, descriptor in enumerate(descriptors):
        if number < len(STREAMS):
            dup2(descriptor, number)
        else:
            call(prepared(SYS_LANDLOCK_RESTRICT_SELF, descriptor))
        close(descriptor)


def become_the_run() -> None:
    setpgid(0, 0)
    call(END_WITH_SUPERVISOR)
    call(BECOME_DUMPABLE)
    send(b"%d" % getpid())

    message, descriptors = receive()
    work, limits, code, reopen, *arguments = message.split(b"\0")
    connect(descriptors)
    chdir(work)
    numbers = iter(map(int, limits.split()))
    for limit, value in zip(numbers, numbers):
        setrlimit(limit, (value, value))
    steps = from_hex(code.decode())
    filter_program[0], filter_steps[: len(steps)] = len(steps) // 8, steps
    call(INSTALL_FILTER)

    if arguments:
        for words in (sys.argv, sys.orig_argv):
            words.extend(map(os.fsdecode, arguments))
    if reopen:
        open_streams()
    send(b"confined")
    close_requests()


def serve(path: str) -> None:
    """As a path hook, answer that the script is no folder or zip."""
    if path != sys.argv[0]:
        raise ImportError
    try:
        sys.path_hooks.remove(serve)  # type: ignore[arg-type]
        setrlimit(RLIMIT_NOFILE, OPEN_FILES)
        prepare()
        fork_for_each_request()
        become_the_run()
    except BaseException:  # noqa: BLE001
        _exit(1)


def open_streams() -> None:
    """Open the streams as a start does. The old objects remember the server's files."""
    ending.streams.clear()
    for number, (name, mode) in enumerate(STREAMS):
        old = getattr(sys, name)
        buffer = open(number, mode + "b", closefd=False)  # noqa: SIM115
        raw = buffer.raw  # type: ignore[attr-defined]
        raw.name = f"<{name}>"
        is_by_line = old.line_buffering or raw.isatty()
        stream = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", is_by_line)
        stream.mode = mode  # type: ignore[misc]
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
        ending.streams.update((id(it), it) for it in (stream, buffer, raw))
    ending.outputs = (sys.stdout, sys.stderr)


# Before 3.10, importing `atexit` again would drop the functions that it holds.
if sys.hexversion < 0x030A0000:
    raise OSError
del os.environ["LD_BIND_NOW"]
ending = Ending()
REQUESTS = os.dup(0)
requests = _socket.socket(fileno=REQUESTS)
send, receive_message, close_requests = requests.send, requests.recvmsg, requests.close
calls, stand_ins = receive()
SYS_CLONE, SYS_PRCTL, SYS_SECCOMP, SYS_LANDLOCK_RESTRICT_SELF = map(int, calls.split())
END_WITH_SUPERVISOR = prepared(SYS_PRCTL, PR_SET_PDEATHSIG, SIGKILL)
BECOME_DUMPABLE = prepared(SYS_PRCTL, PR_SET_DUMPABLE, 1)
INSTALL_FILTER = prepared(
    SYS_SECCOMP,
    SECCOMP_SET_MODE_FILTER,
    SECCOMP_FILTER_FLAG_SPEC_ALLOW,
    ctypes.addressof(filter_program),
)
sys.path_hooks.insert(0, serve)  # type: ignore[arg-type]
# Should an interpreter not call the hook, it must not open the script: it is not confined as a run is.
OPEN_FILES = getrlimit(RLIMIT_NOFILE)
setrlimit(RLIMIT_NOFILE, (0, OPEN_FILES[1]))
