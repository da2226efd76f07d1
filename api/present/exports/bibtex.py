"""The papers as BibTeX."""

import re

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


def _entry(paper: PaperDetails) -> str:
    by_scheme = {ids.scheme_of(name): name.partition(":")[2] for name in reversed(paper.ids)}
    names = (name.translate(_ESCAPES) for name in paper.authors)
    fields = {
        "title": paper.title and f"{{{paper.title.translate(_ESCAPES)}}}",
        "author": " and ".join(f"{{{n}}}" if re.search(r"(?i),|\band\b", n) else n for n in names),
        "year": paper.year,
        "howpublished": paper.venue and paper.venue.translate(_ESCAPES),
        "eprint": by_scheme.get("arxiv"),
        "archiveprefix": "arXiv" if "arxiv" in by_scheme else None,
        "doi": by_scheme.get("doi", "").translate(_ESCAPES),
        "url": ids.url_of(paper.id),
    }
    first_word = next(
        (word for word in words(paper.title or "") if word.isascii() and len(word) > 2), "paper"
    )
    lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return (
        f"@misc{{{first_word}{paper.year or ''}-{digest(paper.id, length=8)},\n{''.join(lines)}}}\n"
    )
