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


def own_entries(
    entries: Sequence[Entry], names: set[str], is_others: Callable[[Entry], bool]
) -> set[Entry]:
    """Prefer rows marked "ours" or named for the paper's method, or else the rows at the bottom."""
    open_ = [e for e in entries if not e.cites and not _NOT_A_PROPOSAL.search(e.label)]
    named = {
        entry
        for entry in open_
        if OURS.search(f"{entry.label} {entry.block}")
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
