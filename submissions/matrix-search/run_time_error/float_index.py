"""Halves with /, which gives a float."""

from procura import pergunta, resposta


def resolver(rows: int, columns: int, n: int) -> None:
    for y in range(rows):
        low, high = 0, columns
        while low < high:
            x: int = (low + high) / 2  # type: ignore[assignment]
            number = pergunta(y, x)
            if number == n:
                resposta(y, x)
                return
            low, high = (x + 1, high) if number > n else (low, x)
