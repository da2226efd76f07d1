"""Writes a reading list as BibTeX, RIS or Markdown, with why each paper is on it."""

from collections.abc import Callable, Iterator, Mapping

from citewalk.api.present.exports import bibtex
from citewalk.api.present.reports.formats import plain_markdown
from citewalk.graph.model.person_names import surname
from citewalk.graph.questions.papers.bibliography import Bibliography, Entry

Reasons = Mapping[str, str]
"""By paper."""
_RIS_TYPES = {"article": "JOUR", "inproceedings": "CPAPER", "incollection": "CHAP", "book": "BOOK"}


def _bibtex(entries: Bibliography, reasons: Reasons) -> str:
    return bibtex.of_bibliography(entries, annotations=reasons)


def _ris(entries: Bibliography, reasons: Reasons) -> str:
    def fields(entry: Entry) -> Iterator[tuple[str, object]]:
        yield from (("TY", _RIS_TYPES.get(entry.type, "GEN")), ("TI", entry.paper.title))
        for name in entry.authors:
            given, family, rest = name.rpartition(entry.families.get(name) or surname(name))
            yield "AU", name if "," in name or rest or not given else f"{family}, {given.strip()}"
        yield from (("PY", entry.year), ("T2", entry.venue), ("DO", entry.doi), ("UR", entry.url))
        yield "N1", reasons.get(entry.paper.id)

    records = (
        "".join(f"{tag}  - {said}\n" for tag, said in fields(e) if said) for e in entries.items
    )
    return "".join(f"{record}ER  - \n\n" for record in records)


def _markdown(entries: Bibliography, reasons: Reasons) -> str:
    def line(entry: Entry) -> str:
        title = plain_markdown(entry.paper.name)
        first = entry.authors and surname(entry.authors[0]) + " et al." * bool(entry.authors[1:])
        details = ", ".join(str(part) for part in (first, entry.venue, entry.year) if part)
        said = (part for part in (details, reasons.get(entry.paper.id)) if part)
        link = f"[{title}](<{entry.url}>)" if entry.url and ">" not in entry.url else title
        return ". ".join((link, *map(plain_markdown, said)))

    lines = (f"{number}. {line(entry)}\n" for number, entry in enumerate(entries.items, 1))
    return f"# Reading list\n\n{''.join(lines)}"


FORMATS: dict[str, tuple[str, Callable[[Bibliography, Reasons], str]]] = {
    "BibTeX": ("bib", _bibtex),
    "RIS": ("ris", _ris),
    "Markdown": ("md", _markdown),
}
"""Each with its file's ending."""
