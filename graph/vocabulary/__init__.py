"""The word lists that rules go by. Each is a text file in this folder.

Entries are separated by line breaks or by ", ". A line that starts with `#` is a comment.
"""

from pathlib import Path


def entries(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    listed = (line.removesuffix(",") for line in lines if line and not line.startswith("#"))
    return [entry for line in listed for entry in line.split(", ")]


def word_set(name: str) -> frozenset[str]:
    return frozenset(entries(name))


def any_of(name: str) -> str:
    """A regular expression for a list whose entries are patterns, such as `errors?`."""
    return "|".join(entries(name))


def classes(name: str) -> str:
    """A regular expression with a named group for each line of the form `class: patterns`."""
    named = (entry.partition(": ") for entry in entries(name))
    return "|".join(f"(?P<{label}>{patterns})" for label, _, patterns in named)
