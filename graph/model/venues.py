"""Brings the spellings of a venue to one."""

import re
from functools import lru_cache

from citewalk.graph import vocabulary
from citewalk.graph.model.terms import FILLERS
from citewalk.graph.model.text import words

_KNOWN = {
    name: re.compile(rf"\b(?:{patterns})\b")
    for name, _, patterns in (line.rpartition(": ") for line in vocabulary.lines("venues"))
}
_PREPRINT = re.compile(
    r"(?i)ar[xχ]iv|rxiv|^corr\b|pre-?print|\babs/|openreview|^under review|^submitted"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b(?!\.\d)")
_SIDE_EVENT = re.compile(r"workshop(?! track| and conference)|tutorial|demonstration")
_EMPTY = {*FILLERS, "proceedings", "proc", "annual", "ieee", "acm", "volume", "vol", "pp", "pages"}


def is_preprint(venue: str) -> bool:
    return bool(_PREPRINT.search(venue))


def years_in(venue: str) -> list[int]:
    return list(map(int, _YEAR.findall(venue)))


def is_meeting(name: str) -> bool:
    """For a usual name. Only a meeting's ends in its acronym."""
    return name.endswith(")")


@lru_cache(maxsize=50_000)
def usual_name(venue: str) -> str | None:
    """The name of a well-known venue. A workshop beside it is another venue.

    >>> usual_name("In Proc. of NIPS'17"), usual_name("ICML Workshop on Boats")
    ('Advances in Neural Information Processing Systems (NeurIPS)', None)
    """
    said = " ".join(words(re.sub(r"\d+(?:st|nd|rd|th)?", " ", venue)))
    fitting = (name for name, pattern in _KNOWN.items() if pattern.search(said))
    return None if _SIDE_EVENT.search(said) else next(fitting, None)


def venue_key(venue: str) -> str:
    """Equal for the spellings of one venue, and empty for a preprint.

    >>> venue_key("J. Comput. Phys.") == venue_key("Journal of Computational Physics")
    True
    """
    if known := usual_name(venue):
        return known
    said = () if is_preprint(venue) else words(re.sub(r"\(.*", "", venue))
    kept = (word for word in said if word not in _EMPTY and word.isalpha())
    return " ".join("j" if word == "journal" else word[:4] for word in kept)
