"""Decides which rows of a table are the paper's own results."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.name_matching import text_of
from citewalk.graph.model.own_names import OURS, coined_names, name_keys
from citewalk.graph.model.series import Entry
from citewalk.graph.vocabulary import any_of

_NOT_A_PROPOSAL = re.compile(any_of("baseline-row-words"), re.I)
_A_VARIANT = re.compile(r"[+–-]|w/|with(?:out)? ")


def own_names(paper: Manuscript) -> set[str]:
    return name_keys(coined_names(paper), paper.paper.title or "")


def marked_entries(entries: Sequence[Entry], names: set[str]) -> set[Entry]:
    """The rows that say "ours", or have the name of the paper's method."""
    return {
        entry
        for entry in filter(_is_open, entries)
        if OURS.search(f"{entry.label} {entry.block}")
        or names & text_of(f"{entry.label} . {entry.block}").runs
    }


def _is_open(entry: Entry) -> bool:
    return not entry.cites and not _NOT_A_PROPOSAL.search(entry.label)


def own_entries(
    entries: Sequence[Entry], names: set[str], is_others: Callable[[Entry], bool]
) -> set[Entry]:
    """Prefer the marked rows and their variants, or else the rows below other people's."""
    open_, named = list(filter(_is_open, entries)), marked_entries(entries, names)
    for above, entry in pairwise(entries):
        is_same_part = bool(entry.block) and (entry.block, entry.part) == (above.block, above.part)
        is_variant = _A_VARIANT.match(entry.label) or (is_same_part and not is_others(entry))
        if above in named and entry in open_ and is_variant:
            named.add(entry)
    if named:
        return named
    free = [e for e in open_ if not is_others(e) and re.search("[A-Za-z]", e.label)]
    others = [entry.line for entry in entries if is_others(entry)]
    if not free or not others:
        return set()
    below, bold = [e for e in free if e.line > max(others)], [e for e in free if e.is_bold]
    if not below or (bold and set(bold).isdisjoint(below)):
        below = bold
    return {entry for entry in below if entry.part == below[-1].part or entry.is_bold}
