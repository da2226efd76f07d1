"""Which of several files of one paper gives its references.

Two versions of a draft, or its LaTeX and its PDF, are one paper, but the union of their lists is
the list of neither. The choice rests on the files alone, so the order of loading does not matter.
"""

from collections.abc import Collection

from citewalk.graph.model.records import Edition


def current(editions: Collection[Edition]) -> Edition:
    """The highest version, if each has one. Then LaTeX before a PDF, and then the last saved."""
    are_numbered = all(edition.version is not None for edition in editions)
    return max(
        editions,
        key=lambda e: (e.version if are_numbered else 0, not e.is_pdf, e.saved, e.checksum),
    )
