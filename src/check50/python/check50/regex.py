"""Patterns that suites often need."""

from __future__ import annotations

import re


def decimal(number: float) -> str:
    """Matches that number, but not as a part of another."""
    not_after = r"(?<![\d\-])" if number >= 0 else ""
    return not_after + re.escape(str(number)) + r"(?!(\.?\d))"
