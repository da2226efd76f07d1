"""What makes a result unlike the others of its board, and the words that state it."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Literal, get_args

from citewalk.graph.model.records import Setting
from citewalk.graph.model.text import shorten, squash
from citewalk.graph.vocabulary import classes

Protocol = Literal["ensemble", "extra-data", "zero-shot", "few-shot", "test-time"]
PROTOCOLS: tuple[Protocol, ...] = get_args(Protocol)
Reasons = dict[Protocol, str]
"""The protocols that something states, each with what states it."""

_CUE = re.compile(rf"(?<![a-z\d])(?:{classes('protocol-cues')})(?![a-z])")
_DENIAL = re.compile(r"\b(?:no|non|not|without|w/o|wo)\.? (?:\w+ )?$")
_SHOTS = re.compile(r"(?:n|k|num|numberof)?(?:few)?shots?")
_YES, _NO = {"true", "yes", "y", "1", "✓", "✔"}, {"false", "no", "n", "0", "none", "", "✗", "-"}


@lru_cache(maxsize=20_000)
def stated_in(text: str, board: str = "") -> tuple[Protocol, ...]:
    """Data that the board's own name has is not extra.

    >>> stated_in("BERT + Self-Training (ensemble)"), stated_in("Net, no extra data, w/o TTA")
    (('ensemble', 'extra-data'), ())
    """
    spaced = " ".join(re.sub(r"[-_–]", " ", text.lower()).split())
    found = {
        (cue.lastgroup or "").replace("_", "-")
        for cue in _CUE.finditer(spaced)
        if not _DENIAL.search(spaced, max(0, cue.start() - 30), cue.start())
        if cue.lastgroup != "extra_data" or squash(cue[0]) not in squash(board)
    }
    return in_order(found)


def in_order(names: Collection[str]) -> tuple[Protocol, ...]:
    return tuple(protocol for protocol in PROTOCOLS if protocol in names)


def is_shot_count(setting: str) -> bool:
    return bool(_SHOTS.fullmatch(squash(setting)))


def of_row(name: str | None, config: Mapping[str, Setting], board: str) -> Reasons:
    """A setting outweighs the name: a model that is called "few-shot" may be run with no shots."""
    found: Reasons = dict.fromkeys(stated_in(name or "", board), "its name says so")
    for key, value in config.items():
        if value is not None and is_shot_count(key):
            found = {p: reason for p, reason in found.items() if not p.endswith("shot")}
        for protocol in _of_setting(key, str(value).lower(), board) if value is not None else ():
            found[protocol] = f"its source states {key}={shorten(str(value), 60)}"
    return found


def _of_setting(key: str, value: str, board: str) -> Iterator[Protocol]:
    if is_shot_count(key):
        yield from stated_in(f"{value.removesuffix('.0')} shot") or stated_in(value)
    elif flagged := stated_in(key):
        is_on = value in _YES or (value not in _NO and "extra-data" in flagged)
        is_several = "ensemble" in flagged and value.isdecimal() and value not in _NO
        yield from flagged if (is_on and not is_several) or (is_several and value != "1") else ()
    elif "/" not in value:  # A path or an address names no protocol.
        yield from stated_in(value, board)
