"""The reference's method: sweep the top row that is left, or search two rows exactly.

A budget counts the questions that rule out every cell, which is one more than a game takes.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from procura import pergunta, resposta


class Region(NamedTuple):
    """N is in the last rows: in columns `top` of the first, or `rest` of another."""

    rows: int
    top: range
    rest: range

    def cells(self) -> int:
        return len(self.top) + (self.rows - 1) * len(self.rest)

    def after(self, row: int, x: int, greater: bool) -> Region:
        rows, top, rest = self
        if greater:
            top = range(max(top.start, x + 1), top.stop)
            rest = range(x + 1, rest.stop) if row else rest
        else:
            top = top if row else range(top.start, x)
            rest = range(rest.start, min(rest.stop, x))
        return Region(rows, top, rest or range(0)) if top else rectangle(rows - 1, rest)


def rectangle(rows: int, columns: range) -> Region:
    return Region(rows, columns, columns if rows > 1 else range(0))


@lru_cache(maxsize=1 << 20)
def reach(budget: int, rows: int, columns: int) -> int:
    """Return the longest top row with which the budget is enough, or -1."""
    if budget < 0:
        return -1
    if columns == 0 or budget >= rows + columns - 1:
        return columns
    if rows > 1 and reach(budget, rows - 1, columns) < columns:
        return -1
    jump = min(columns, reach(budget - 1, rows, columns) + 1)
    return jump + reach(budget - 1, rows, columns - jump) if jump else 0


@lru_cache(maxsize=1 << 20)
def plan(region: Region, budget: int) -> tuple[int, int] | None:
    """Return a first question with which the budget is enough for two rows."""
    _, top, rest = region
    borders = range(top.start, top.stop + 1)
    if sum(min(x, rest.stop) - rest.start + 1 for x in borders) > 1 << budget:
        return None
    for row, columns in enumerate((top, rest)):
        for x in columns:
            replies = (region.after(row, x, greater) for greater in (True, False))
            if all(not left.cells() or plan(left, budget - 1) for left in replies):
                return row, x
    return None


@lru_cache(maxsize=1 << 20)
def question(region: Region, board_rows: int) -> tuple[int, int]:
    if board_rows == 2:
        return next(filter(None, (plan(region, budget) for budget in range(1, 100))))
    rows, columns = region.rows, region.top.stop
    budget = rows + columns - 1
    while reach(budget - 1, rows, columns) >= len(region.top):
        budget -= 1
    return 0, columns - 1 - reach(budget - 1, rows, columns)


def resolver(rows: int, columns: int, n: int) -> None:
    short, long = sorted((rows, columns))
    region = rectangle(short, range(long))
    while True:
        row, column = question(region, short)
        y, x = short - region.rows + row, column
        if rows > columns:
            y, x = x, y
        number = n if region.cells() == 1 else pergunta(y, x)
        if number == n:
            resposta(y, x)
            return
        region = region.after(row, column, number > n)
