"""Which ids are one paper.

Links are tried in a fixed order: the user's decisions, then ids that one record gives together,
then matches, each sorted by id. A link that would join what must stay apart is refused.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from citewalk.graph.model import ids
from citewalk.graph.model.text import words

BASES = ("decision", "record", "match", "suggestion")
_PREPRINT_DOIS = (
    "doi:10.1101/",  # bioRxiv and medRxiv
    "doi:10.2139/",  # SSRN
    "doi:10.21203/",  # Research Square
    "doi:10.26434/",  # ChemRxiv
    "doi:10.20944/",  # Preprints.org
    "doi:10.36227/",  # TechRxiv
    "doi:10.13140/",  # ResearchGate
    "doi:10.5281/",  # Zenodo
)


class Link(NamedTuple):
    basis: str
    first: str
    second: str


@dataclass(frozen=True)
class Grouping:
    paper_of: dict[str, str]  # Each id's paper, named by its preferred id.
    refused: dict[Link, str]


def group(
    links: Iterable[Link],
    different: Iterable[tuple[str, str]] = (),
    misprints: Container[Link] = (),
) -> Grouping:
    """Group ids into papers. A suggestion joins nothing, but can still be marked as refused."""
    ordered = sorted(set(links), key=lambda link: (BASES.index(link.basis), link))
    members = {name: {name} for link in ordered for name in (link.first, link.second)}
    apart = list(different)
    refused = {}
    for link in ordered:
        left, right = members[link.first], members[link.second]
        if left is right:
            continue
        if link in misprints:
            refused[link] = "only a printed reference says so, and their titles differ"
        elif objection := _objection(link.basis, left, right, apart):
            refused[link] = objection
        elif link.basis != "suggestion":
            small, large = sorted((left, right), key=len)
            large |= small
            members.update(dict.fromkeys(small, large))
    papers = {id(names): names for names in members.values()}.values()
    paper_of: dict[str, str] = {}
    for names in papers:
        paper_of.update(dict.fromkeys(names, min(names, key=ids.preference)))
    return Grouping(paper_of, refused)


def are_other_works(one: str, other: str) -> bool:
    """Whether the titles share at most a third of the shorter one's words of over three letters."""
    ours, theirs = ({word for word in words(title) if len(word) > 3} for title in (one, other))
    return min(len(ours), len(theirs)) >= max(3, 3 * len(ours & theirs))


def arxiv_ids(names: Iterable[str]) -> set[str]:
    return {name for name in names if name.startswith("arxiv:")}


def publisher_ids(names: Iterable[str]) -> set[str]:
    """The ids assigned by publishers. Two different ones mean two publications."""
    return {
        name
        for name in names
        if name.startswith(("doi:", "acl:")) and not name.startswith(_PREPRINT_DOIS)
    }


def _objection(
    basis: str, left: set[str], right: set[str], apart: list[tuple[str, str]]
) -> str | None:
    for first, second in apart:
        if (first in left and second in right) or (first in right and second in left):
            return f"you declared {first} and {second} different"
    if basis == "decision":
        return None
    if (ours := arxiv_ids(left)) and (theirs := arxiv_ids(right)):
        return f"it would join two arXiv ids, {min(ours)} and {min(theirs)}"
    if basis == "match" and (ours := publisher_ids(left)) and (theirs := publisher_ids(right)):
        return f"it would join two publishers' ids, {min(ours)} and {min(theirs)}"
    return None
