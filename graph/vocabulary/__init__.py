"""The word lists that rules go by. Each is a text file in this folder.

Entries are separated by line breaks or by ", ". A line that starts with `#` is a comment.
"""

from pathlib import Path


def lines(name: str) -> list[str]:
    every = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in every if line and not line.startswith("#")]


def entries(name: str) -> list[str]:
    return [entry for line in lines(name) for entry in line.removesuffix(",").split(", ")]


def word_set(name: str) -> frozenset[str]:
    return frozenset(entries(name))


def any_of(name: str) -> str:
    """A regular expression for a list whose entries are patterns, such as `errors?`."""
    return "|".join(entries(name))


def classes(name: str) -> str:
    """A regular expression with a named group for each line of the form `class: patterns`."""
    named = (entry.partition(": ") for entry in entries(name))
    return "|".join(f"(?P<{label}>{patterns})" for label, _, patterns in named)
