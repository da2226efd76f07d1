"""The papers as BibTeX."""

import re
from urllib.parse import quote

from citewalk.graph.model import ids
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.text import digest, words
from citewalk.graph.questions.extract import Extract

# BibTeX counts braces even after a backslash, so they need commands of their own.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)


def bibtex(part: Extract) -> str:
    return "\n".join(map(_entry, part.papers))


def is_export(text: str) -> bool:
    """Whether each entry has a key as `_entry` makes them."""
    openings = re.findall(r"(?m)^\s*@.*\n", text)
    return bool(openings) and all(re.match(r"\s*@\w+{\w+-[0-9a-f]{8},$", o) for o in openings)


def _entry(paper: PaperDetails) -> str:
    by_scheme = {ids.scheme_of(name): name.partition(":")[2] for name in reversed(paper.ids)}
    doi = by_scheme.get("doi") or paper.anthology_doi or ""
    fields = {
        "title": paper.title and f"{{{paper.title.translate(_ESCAPES)}}}",
        "author": " and ".join([*map(_name, paper.authors), *["others"] * paper.more_authors]),
        "year": paper.year,
        "howpublished": paper.venue and paper.venue.translate(_ESCAPES),
        "eprint": by_scheme.get("arxiv"),
        "archiveprefix": "arXiv" if "arxiv" in by_scheme else None,
        "doi": re.sub(r"[\\{}]", lambda mark: quote(mark[0]), doi),  # It is read verbatim.
        "url": ids.url_of(paper.id),
    }
    first_word = next(
        (word for word in words(paper.title or "") if word.isascii() and len(word) > 2), "paper"
    )
    lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return (
        f"@misc{{{first_word}{paper.year or ''}-{digest(paper.id, length=8)},\n{''.join(lines)}}}\n"
    )


def _name(name: str) -> str:
    """As BibTeX must be given it, so as not to find other parts in it.

    >>> _name("Ola Berg Jr."), _name("Barnes and Noble")
    ('Berg, Jr., Ola', '{Barnes and Noble}')
    """
    text = name.translate(_ESCAPES)
    if re.search(r"(?i),|\band\b", text):
        return f"{{{text}}}"
    return re.sub(r"^(.+) (\S+) ([JS]r\.?|II|III)$", r"\2, \3, \1", text)
