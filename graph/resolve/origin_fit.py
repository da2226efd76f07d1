"""Whether a paper fits a method's field and date well enough to be its origin."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from citewalk.graph.model.dates import months_after
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import fold, squash
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.vocabulary import any_of

WIDELY_USED = 50
"""A catalogue's method that at least this many papers use is known in every field."""
_FIELDS = ("vision", "language", "speech", "graphs", "control", "recommending", "series")
_FIELD_GROUPS = "|".join(f"(?P<{field}>{any_of(f'field-{field}')})" for field in _FIELDS)
_FIELD_WORD = re.compile(rf"\b(?:{_FIELD_GROUPS})\b")


class Use(NamedTuple):
    tasks: frozenset[str]
    since: str | None


def may_come_from(origin: Paper, name: str, use: Use, inputs: RuleInputs, used_by: int = 0) -> bool:
    if months_after(origin.appeared, use.since) > 0:
        return False
    if used_by >= WIDELY_USED:
        return True
    tasks = {fold(result.task) for result in inputs.results_in(origin.id)}
    if not tasks.isdisjoint(map(fold, use.tasks)):
        return True
    if is_short(name):
        return any(fold(task) in fold(origin.name) for task in use.tasks)
    ours, theirs = _fields(use.tasks), _fields([origin.name, *tasks])
    return not ours or not theirs or not ours.isdisjoint(theirs)


def is_short(name: str) -> bool:
    """Names of up to three letters, with or without "Net", are reused by unrelated papers."""
    return len(squash(name).removesuffix("net")) <= 3


def _fields(texts: Iterable[str]) -> set[str | None]:
    return {match.lastgroup for text in texts for match in _FIELD_WORD.finditer(fold(text))}
