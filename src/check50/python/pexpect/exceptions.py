"""Both are raised, and both stand in place of a pattern."""


class EOF(Exception):
    """The program's output has ended."""


class TIMEOUT(Exception):
    """The output did not come in time."""
