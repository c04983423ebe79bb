"""The right method, but too slow in Python for the large boards."""

from __future__ import annotations

from collections import Counter


def nim_product(a: int, b: int, bits: int = 16) -> int:
    if a < 2 or b < 2:
        return a * b
    half = bits // 2
    a_high, a_low = divmod(a, 1 << half)
    b_high, b_low = divmod(b, 1 << half)
    low = nim_product(a_low, b_low, half)
    high = nim_product(a_high, b_high, half)
    mixed = nim_product(a_low ^ a_high, b_low ^ b_high, half)
    return ((mixed ^ low) << half) ^ low ^ nim_product(high, 1 << (half - 1), half)


def solve_strip(coins: int, allowed: set[int]) -> tuple[int, Counter[int]]:
    """Return the strip's nim-value, and how many of its moves have each value."""
    prefix = [0]
    lengths = []
    moves_worth: Counter[int] = Counter()
    for coin in range(1, coins + 1):
        if coin in allowed:
            lengths.append(coin)
        starts = [prefix[-length] for length in lengths]
        taken = set(starts)
        value = 0
        while prefix[-1] ^ value in taken:
            value += 1
        end = prefix[-1] ^ value
        prefix.append(end)
        moves_worth.update([start ^ end for start in starts])
    return prefix[-1], moves_worth


def main() -> None:
    side = int(input())
    width, across = solve_strip(side, {k * k for k in range(1, 1001)})
    height, down = solve_strip(side, {k * (k + 1) // 2 for k in range(1, 1415)})
    board = nim_product(width, height)
    pairs = ((a, b) for a in across for b in down if nim_product(a, b) == board)
    print(sum(across[a] * down[b] for a, b in pairs))


main()
