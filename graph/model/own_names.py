"""The names that a paper coins for its own method."""

import re

from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.terms import title_initials
from citewalk.graph.model.text import fold, short_names, squash

OURS = re.compile(r"(?i)\b(?:ours?|proposed|this (?:work|paper))\b")
_NAME = r"([A-Za-z][\w-]*[A-Z\d][\w-]*|[A-Z][a-z]{3,}(?=[,.:]))"
_NAMING = r"\b(?:call(?:ed)?(?: it)?|named|dubbed|termed|coined|propose|introduce|present),? "
_INTRODUCED = re.compile(
    rf"{_NAMING}(?:the |as |an? )?{_NAME}"
    rf"|\b(?:propose|introduce|present)\b[^.(]{{0,120}}\({_NAME}\)"
)
_ABBREVIATED = re.compile(rf"(\w+ \w+) \({_NAME}\)")
_CALLED = re.compile(rf"\b[Ww]e (?:call|name|dub|term) (?:it|them|our \w+|this \w+) {_NAME}")
_OPENING = 8_000
_UNBROKEN = r"(?:(?! (?:for|on|in|to|of|using|with|via|from|that|which|by|and) )[^.(]){0,90}"
_PROPOSED = re.compile(
    rf"{_NAMING}(?:the |as )?{_NAME}(?![\w-]| [A-Z])"
    rf"|\b(?:propose|introduce|present|called|named|dubbed|termed)\b{_UNBROKEN}\({_NAME}\)"
)
_WORDS = re.compile(r"[a-z-]+|(?:[A-Z][a-z]+-)+[A-Za-z][a-z]+|.*-based|[A-Z]{2,}s")
_DATA = r"(?:data ?set|benchmark|corpus|challenge|task)"


def coined_names(paper: Manuscript) -> list[str]:
    """The names as the paper spells them, those of its title first."""
    title, abstract = paper.paper.title or "", paper.paper.abstract or ""
    coined = [found[1] or found[2] for found in _INTRODUCED.finditer(abstract)]
    coined += [
        short for words, short in _ABBREVIATED.findall(abstract) if fold(words) in fold(title)
    ]
    coined += _CALLED.findall(paper.text[:_OPENING])[:1] if not coined else ()
    return list(dict.fromkeys([*short_names(title), *coined]))


def own_name(paper: Manuscript) -> str:
    """The name that "ours" stands for. It is empty unless the paper has just one."""
    title, abstract = paper.paper.title or "", paper.paper.abstract or ""
    said = " . ".join((title, abstract, *(grid.caption for grid in paper.tables)))
    titled = [name for name in short_names(title) if " " not in name or name in abstract]
    proposed = [found[1] or found[2] for found in _PROPOSED.finditer(abstract)]
    proposed = proposed or _CALLED.findall(paper.text[:_OPENING])
    names = {
        name
        for name in titled or proposed
        if name in titled or not _WORDS.fullmatch(name)
        if not _is_data(re.escape(name), said)
    }
    return names.pop() if len(names) == 1 else ""


def _is_data(name: str, said: str) -> bool:
    patterns = (
        rf"\b{name}\)? {_DATA}|{_DATA},? (?:\(|called |named )?{name}\b",
        rf"\b(?:results|performance|accuracy) on (?:the )?{name}\b",
        rf"\b{name}[:,] an? (?:[\w-]+ ){{0,4}}{_DATA}",
    )
    return bool(re.search("|".join(patterns), said, re.IGNORECASE))


def name_keys(coined: list[str], title: str) -> set[str]:
    """The forms in which a table may have those names, or the title's initials."""
    spelled = (*coined, *title_initials(title))
    singular = (re.sub(r"(?<=Net|[A-Z]{3})s$", "", name) for name in spelled)
    return {squash(name) for name in singular if len(squash(name)) > 2}
