"""Dates as sources give them: a year, a month or a day, written as in 2019-01-31."""

from functools import lru_cache

from citewalk.graph.model import ids

_CLEARLY_LATER_MONTHS = 3  # Papers written at about the same time cite each other's drafts.


@lru_cache(maxsize=20_000)
def first_appeared(paper: str, year: int | None) -> str | None:
    """The month of the paper's arXiv preprint or its stated year, whichever is earlier.

    >>> first_appeared("arxiv:1810.04805", 2019), first_appeared("doi:10.1000/a", 2019)
    ('2018-10', '2019')
    """
    month = ids.arxiv_month([paper])
    return month if month and int(month[:4]) <= (year or 9999) else str(year or "") or None


def months_after(date: str | None, earlier: str | None) -> int:
    """The fewest months by which `date` can follow `earlier`, or 0 if either is unknown."""
    if not date or not earlier:
        return 0
    return 12 * (int(date[:4]) - int(earlier[:4])) + int(date[5:7] or 1) - int(earlier[5:7] or 12)


def is_against_time(citing: str | None, cited: str | None) -> bool:
    """Whether the cited paper is clearly the later one. A bare year may hide an older preprint."""
    needed = _CLEARLY_LATER_MONTHS if len(cited or "") > 4 else 13
    return months_after(cited, citing) >= needed


def earliest_first(date: str) -> str:
    """A sort key by which "2019-01-31" comes before the vaguer "2019"."""
    return date + "~"
