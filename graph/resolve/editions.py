"""Choosing which of several files of one paper supplies its references.

Two versions of a draft, or its LaTeX and its PDF, are one paper, but the union of their lists is
the list of neither. The choice rests on the files alone, so the order of loading does not matter.
"""

from collections.abc import Collection

from citewalk.graph.model.records import Edition


def current(editions: Collection[Edition]) -> Edition:
    """Prefer the highest version if all have one, then LaTeX over PDF, then the newest file."""
    are_numbered = all(edition.version is not None for edition in editions)
    return max(
        editions,
        key=lambda e: (e.version if are_numbered else 0, not e.is_pdf, e.saved, e.checksum),
    )
