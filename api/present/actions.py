"""Writes advice for the terminal: the finding, and then the command that would help."""

from collections.abc import Iterator
from shlex import join
from typing import Any

from citewalk.graph.answers.answer import Action, Advice

# For each command: the names of its positional arguments, and what running it does.
_COMMANDS = {
    "author": (("author",), "shows the first group"),
    "direction": (
        ("benchmark", "metric", "better"),
        "sets the direction: put higher or lower in place of WAY",
    ),
    "fetch": (("papers",), "gets more"),
    "get": ((), "loads the Papers with Code archive"),
    "impact": (("paper",), "counts them together"),
    "load": (("paths",), "reads the text"),
    "map": (("paper",), "maps it"),
    "path": (("start", "goal"), "shows it"),
    "rebuild": ((), "mends the rest"),
    "results-citing": (("paper",), "includes them"),
    "same": (("first", "second"), "joins them"),
    "show": (("paper",), "says why"),
    "sync": ((), "catches it up"),
    "unload": (("sources",), "removes that from the store"),
    "update": ((), "asks the services what is new"),
    "watch": (("names",), "watches a paper, an author, a board or a task"),
}
_USUAL = ("paper", "benchmark"), "shows more"
# The advice codes after which a command needs other words.
_EFFECTS = {
    "decision-unmatched": "drops the decision",
    "archive-alone": "gets its papers' references",
    "entries-bare": "gets their details",
    "none-within-depth": "looks further",
    "not-loaded": "gets it",
    "purposes-unknown": "reads the text from arXiv",
}
_ADDS_ID = "adds one: put the arXiv id or DOI in place of ID"
# Placeholders for the arguments that only the user can supply.
_PLACEHOLDERS = {"second": "ID", "better": "WAY", "names": "NAME"}


def spelled(advice: Advice) -> str:
    """
    >>> action = Action(command="fetch", arguments={"papers": ["lab:1"], "details": True})
    >>> spelled(Advice.of("untitled", "It has no title.", action))
    'It has no title. `citewalk fetch lab:1 --details` gets more.'
    """
    if not (action := advice.action):
        return advice.finding
    placeholders = left_to_choose(action)
    command = " ".join([join(["citewalk", *words_of(action)]), *placeholders])
    effect = _EFFECTS.get(advice.code, _COMMANDS.get(action.command, _USUAL)[1])
    return f"{advice.finding} `{command}` {_ADDS_ID if 'ID' in placeholders else effect}."


def words_of(action: Action) -> list[str]:
    positional, _ = _COMMANDS.get(action.command, _USUAL)
    values = (value for name in positional for value in _each(action.arguments.get(name)))
    options = (item for item in action.arguments.items() if item[0] not in positional)
    return [action.command, *values, *(word for option in options for word in _option(*option))]


def left_to_choose(action: Action) -> list[str]:
    missing = (
        name for name in _COMMANDS.get(action.command, _USUAL)[0] if name not in action.arguments
    )
    return [_PLACEHOLDERS[name] for name in missing if name in _PLACEHOLDERS]


def _option(name: str, value: Any) -> Iterator[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        yield f"--{flag}" if value else f"--no-{flag}"
    else:
        yield from (word for one in _each(value) for word in (f"--{flag}", one))


def _each(value: Any) -> list[str]:
    return [] if value is None else list(map(str, value if isinstance(value, list) else [value]))
