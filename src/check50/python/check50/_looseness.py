"""Warns where check50 accepts what the suite's author would probably not."""

from __future__ import annotations

import re

from ._record import warn

CONTEXT = 40


def of_prompt(prompt: str, has_ended: bool) -> None:
    if has_ended:
        warn(
            "the program ended without reading its input, and check50 took its output for a prompt"
        )
    elif prompt.isspace():
        warn("the program printed no prompt, and check50 took white space for one")


def of_match(before: str, found: str, after: str) -> None:
    """A match that starts or ends in the middle of a number or of a word."""
    before, after = before[-CONTEXT:], after[:CONTEXT]
    start = end = ""
    if found[:1].isdigit():
        start = _text_of(r"(-?\d+\.?\d*|(?<!\S)-)\Z", before)
    elif found[:1].isalpha():
        start = _text_of(r"[^\W\d_]+\Z", before)
    if found[-1:].isdigit():
        end = _text_of(r"\A\.?\d+", after)
    elif found[-1:].isalpha():
        end = _text_of(r"\A[^\W\d_]+", after)
    if start or end:
        part = found.strip()
        if len(part) > CONTEXT:
            part = f"{part[: CONTEXT // 2]}...{part[-CONTEXT // 2 :]}"
        part = part.replace("\r\n", "\\n")
        warn(f'the program printed "{start}{part}{end}", which check50 takes for "{part}"')


def _text_of(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[0] if match else ""
