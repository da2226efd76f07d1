"""Decides which rows of a table are the paper's own results."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.terms import title_initials
from citewalk.graph.model.text import fold, short_names, squash
from citewalk.graph.questions.review.name_matching import text_of
from citewalk.graph.questions.review.series import Entry
from citewalk.graph.vocabulary import any_of

_OURS = re.compile(r"(?i)\b(?:ours?|proposed|this (?:work|paper))\b")
_NOT_A_PROPOSAL = re.compile(any_of("baseline-row-words"), re.I)
_A_VARIANT = re.compile(r"[+–-]|w/|with(?:out)? ")
_NAME = r"([A-Za-z][\w-]*[A-Z\d][\w-]*|[A-Z][a-z]{3,}(?=[,.:]))"
_INTRODUCED = re.compile(
    rf"\b(?:call(?:ed)?(?: it)?|named|dubbed|termed|coined|propose|introduce|present),? "
    rf"(?:the |as |an? )?{_NAME}"
    rf"|\b(?:propose|introduce|present)\b[^.(]{{0,120}}\({_NAME}\)"
)
_ABBREVIATED = re.compile(rf"(\w+ \w+) \({_NAME}\)")
_CALLED = re.compile(rf"\b[Ww]e (?:call|name|dub|term) (?:it|them|our \w+|this \w+) {_NAME}")
_OPENING = 8_000


def own_names(paper: Manuscript) -> set[str]:
    title, abstract = paper.paper.title or "", paper.paper.abstract or ""
    coined = [found[1] or found[2] for found in _INTRODUCED.finditer(abstract)]
    coined += [
        short for words, short in _ABBREVIATED.findall(abstract) if fold(words) in fold(title)
    ]
    coined += _CALLED.findall(paper.text[:_OPENING])[:1] if not coined else ()
    spelled = [*short_names(title), *coined, *title_initials(title)]
    singular = (re.sub(r"(?<=Net|[A-Z]{3})s$", "", name) for name in spelled)
    return {squash(name) for name in singular if len(squash(name)) > 2}


def own_entries(
    entries: Sequence[Entry], names: set[str], is_others: Callable[[Entry], bool]
) -> set[Entry]:
    """Prefer rows marked "ours" or named for the paper's method, or else the rows at the bottom."""
    open_ = [e for e in entries if not e.cites and not _NOT_A_PROPOSAL.search(e.label)]
    named = {
        entry
        for entry in open_
        if _OURS.search(f"{entry.label} {entry.block}")
        or names & text_of(f"{entry.label} . {entry.block}").runs
    }
    for above, entry in pairwise(entries):
        is_same_part = bool(entry.block) and (entry.block, entry.part) == (above.block, above.part)
        is_variant = _A_VARIANT.match(entry.label) or (is_same_part and not is_others(entry))
        if above in named and entry in open_ and is_variant:
            named.add(entry)
    if named:
        return named
    free = [entry for entry in open_ if not is_others(entry)]
    if not free:
        return set()
    if others := [entry.line for entry in entries if is_others(entry)]:
        # The paper's own rows come below the last row of other people's, or else are in bold.
        below = [e for e in free if e.line > max(others)] or [e for e in free if e.is_bold]
        return {entry for entry in below if entry.part == below[-1].part or entry.is_bold}
    last = [entry for entry in free if entry.part == free[-1].part]
    return set(last if len(last) < len(free) else [e for e in free if e.is_bold] or free[-1:])
