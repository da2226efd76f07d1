"""Writes papers as BibTeX, for an answer or for an export."""

import re
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import quote

from pydantic import BaseModel

from citewalk.api.present.exports.tex import escaped, typeset
from citewalk.graph.answers.answer import Answer, PaperRef
from citewalk.graph.files import signed
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.person_names import is_organisation, split_suffix, without_number
from citewalk.graph.model.text import digest, words
from citewalk.graph.questions.extract import Extract
from citewalk.graph.questions.papers.bibliography import Bibliography, Entry
from citewalk.loaders.bibliographies.titles import without_tex

_VENUES = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}


def of_bibliography(
    answer: Bibliography,
    kept: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
) -> str:
    """`kept` holds a file's earlier entries by key. Those not in the answer are appended."""
    entries = {
        entry.key: _entry(entry, typeset, (annotations or {}).get(entry.paper.id))
        for entry in answer.items
    }
    entries |= {key: text for key, text in (kept or {}).items() if key not in entries}
    return signed("".join(f"\n{text}" for text in entries.values()))


def entries_in(text: str) -> dict[str, str]:
    """The entries, by key, of a file that `of_bibliography` wrote."""
    return {entry[1]: entry[0] for entry in re.finditer(r"(?m)^@\w+{(.+),\n(?:  .*\n)*}\n", text)}


def of_export(part: Extract) -> str:
    return "\n".join(_entry(Entry.of(paper, _export_key(paper)), escaped) for paper in part.papers)


def papers_in(answer: Answer) -> list[str]:
    """The ids of the papers that an answer lists. For `show`, that is the paper itself."""
    if isinstance(answer, PaperDetails):
        return [answer.id]
    listed = [value for name, value in answer if name not in ("paper", "taken_for")]
    return list(dict.fromkeys(_papers(listed)))


def _papers(value: object) -> Iterator[str]:
    if isinstance(value, PaperRef) or getattr(value, "kind", None) == "paper":
        yield vars(value)["id"]
    elif isinstance(value, BaseModel):
        yield from _papers(list(vars(value).values()))
    elif isinstance(value, list):
        yield from (paper for item in value for paper in _papers(item))


def _export_key(paper: PaperDetails) -> str:
    """A key that stays the same whatever else is exported, and when authors become known."""
    telling = (word for word in words(paper.title or "") if word.isascii() and len(word) > 2)
    return f"{next(telling, 'paper')}{paper.year or ''}-{digest(paper.id, length=8)}"


def _entry(entry: Entry, written: Callable[[str], str], annotation: str | None = None) -> str:
    paper = entry.paper
    authors = [_name(name, entry.families.get(name), written) for name in entry.authors]
    fields = {
        "title": paper.title and f"{{{written(without_tex(paper.title))}}}",
        "author": " and ".join([*authors, *["others"] * entry.more_authors]),
        "year": entry.year,
        _VENUES.get(entry.type, "howpublished"): entry.venue and written(entry.venue),
        "eprint": entry.arxiv,
        "archiveprefix": entry.arxiv and "arXiv",
        "doi": _verbatim(entry.doi),
        "url": _verbatim(entry.url),
        "annote": annotation and written(annotation),
    }
    if written is typeset and (entry.arxiv or entry.doi):
        del fields["url"]  # Styles would print the same address twice.
    lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{entry.type}{{{entry.key},\n{''.join(lines)}}}\n"


def _verbatim(text: str | None) -> str:
    return re.sub(r"[\\{}]", lambda mark: quote(mark[0]), text or "")


def _name(name: str, family: str | None, written: Callable[[str], str]) -> str:
    """Write a name so that BibTeX splits it into the right parts.

    >>> _name("Ola Berg Jr.", None, escaped), _name("Barnes and Noble", None, escaped)
    ('Berg, Jr., Ola', '{Barnes and Noble}')
    >>> _name("Ana Ortiz Vega", "Ortiz Vega", escaped), _name("Ade, Ola", None, escaped)
    ('Ortiz Vega, Ana', 'Ade, Ola')
    """
    if name == family or is_organisation(name) or re.search(r"(?i),.*,|\band\b|^,|,$", name):
        return f"{{{written(name)}}}"
    name = without_number(name)
    rest, suffix = split_suffix(name)
    given, family, after = rest.rpartition(family or rest.split()[-1])
    if "," in name or after or not (suffix or " " in family):
        return written(name)
    return ", ".join(written(part) for part in (family, suffix, given.strip()) if part)
