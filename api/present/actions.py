"""Advice as the command line spells it: the finding, and then the command that would help."""

from collections.abc import Iterator
from shlex import join
from typing import Any

from citewalk.graph.answers.answer import Action, Advice

# For each command, its positional arguments and what running it does.
_COMMANDS = {
    "author": (("author",), "shows one"),
    "direction": (("benchmark", "metric", "better"), "sets it"),
    "fetch": (("papers",), "gets more"),
    "get": ((), "loads the archive"),
    "impact": (("paper",), "counts them"),
    "map": (("paper",), "maps it"),
    "path": (("start", "goal"), "shows it"),
    "rebuild": ((), "mends the rest"),
    "results-citing": (("paper",), "looks further"),
    "same": (("first", "second"), "joins them"),
    "show": (("paper",), "says why"),
    "sync": ((), "catches it up"),
    "unload": (("sources",), "removes it"),
}
# What stands for an argument that only the user can choose.
_PLACEHOLDERS = {"second": "ID", "better": "higher|lower"}


def spelled(advice: Advice) -> str:
    """
    >>> action = Action(command="fetch", arguments={"papers": ["lab:1"], "details": True})
    >>> spelled(Advice.of("untitled", "It has no title.", action))
    'It has no title. `citewalk fetch lab:1 --details` gets more.'
    """
    if not (action := advice.action):
        return advice.finding
    command = " ".join([join(["citewalk", *words_of(action)]), *left_to_choose(action)])
    return f"{advice.finding} `{command}` {_COMMANDS[action.command][1]}."


def words_of(action: Action) -> list[str]:
    positional, _ = _COMMANDS[action.command]
    values = (value for name in positional for value in _each(action.arguments.get(name)))
    options = (item for item in action.arguments.items() if item[0] not in positional)
    return [action.command, *values, *(word for option in options for word in _option(*option))]


def left_to_choose(action: Action) -> list[str]:
    missing = (name for name in _COMMANDS[action.command][0] if name not in action.arguments)
    return [_PLACEHOLDERS[name] for name in missing if name in _PLACEHOLDERS]


def _option(name: str, value: Any) -> Iterator[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        yield f"--{flag}" if value else f"--no-{flag}"
    else:
        yield from (word for one in _each(value) for word in (f"--{flag}", one))


def _each(value: Any) -> list[str]:
    return [] if value is None else list(map(str, value if isinstance(value, list) else [value]))
