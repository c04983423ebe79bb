from procura import pergunta, resposta  # noqa: F401


def resolver(rows: int, columns: int, n: int) -> None:
    """Ask with pergunta(y, x), then call resposta(y, x) once."""
