"""Plays each game."""

import importlib

import procura

# Loaded only now that procura has taken the pipes, since it may print as it loads.
submission = importlib.import_module("submission")

while True:
    rows, columns, target = procura.next_game()
    if rows == 0:
        break
    submission.resolver(rows, columns, target)
