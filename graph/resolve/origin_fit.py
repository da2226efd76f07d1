"""Whether a paper can be the origin of a method that has its name: is it of that field and time?"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from citewalk.graph.model.dates import months_after
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import fold, squash
from citewalk.graph.resolve.inputs import RuleInputs

WIDELY_USED = 50
"""A catalogue's method that this many papers use is known in every field."""
_PAPER_FOLLOWS_WITHIN = 9
"""Months. An entry on a leaderboard often comes before its paper."""
_FIELDS = re.compile(
    r"""\b(?:
      (?P<vision>image\w*|visual\w*|vision|videos?|objects?|segmentation|pose|3d|depth|faces?
        |facial|pixels?|scenes?|resolution|point\ clouds?|person|optical|stereo|tracking|action)
    | (?P<language>languages?|texts?|textual|questions?|answering|translation|sentences?|words?
        |dialog\w*|conversation\w*|reading|entity|entities|summari\w+|sentiment|parsing|nlp
        |linguistic|coreference|relation|documents?|grammatical|tagging|spans?|facts?|claims?
        |paraphrase|lexical|stance|dependency|commonsense)
    | (?P<speech>speech|audio|speakers?|music|sounds?|voice|acoustic)
    | (?P<graphs>graphs?|nodes?|link\ prediction|molecul\w+)
    | (?P<control>reinforcement|atari|games?|control|policy|robot\w*|q\ learning)
    | (?P<recommending>recommend\w+|click|ctr|collaborative\ filtering)
    | (?P<series>time\ series|forecasting|traffic)
    )\b""",
    re.VERBOSE,
)


class Use(NamedTuple):
    """Where and when a method is used."""

    tasks: frozenset[str]
    since: str | None


def may_come_from(origin: Paper, name: str, use: Use, inputs: RuleInputs, used_by: int = 0) -> bool:
    if months_after(origin.appeared, use.since) > _PAPER_FOLLOWS_WITHIN:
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
    """A name of three letters, with or without "Net", is coined again and again."""
    return len(squash(name).removesuffix("net")) <= 3


def _fields(texts: Iterable[str]) -> set[str | None]:
    return {match.lastgroup for text in texts for match in _FIELDS.finditer(fold(text))}
