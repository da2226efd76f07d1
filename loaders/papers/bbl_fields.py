"""The styles that name the fields of an entry: BibLaTeX, amsrefs, and many publishers' own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from citewalk.graph.model.person_names import PARTS
from citewalk.loaders.bibliographies.author_lists import people
from citewalk.loaders.bibliographies.reference import Reference
from citewalk.loaders.latex import GROUP, arguments, group_at, without_comments
from citewalk.loaders.papers.bbl_macros import as_printed, expanded
from citewalk.loaders.papers.bylines import names_in
from citewalk.loaders.papers.printed import venue_in

_BIBLATEX_ENTRY = re.compile(r"\\(?:entry|missing){([^{}]*)}")
_BIBLATEX_FIELD = re.compile(
    r"\\field{(title|subtitle|year|journaltitle|booktitle|note|howpublished)}"
)
_AMSREFS_ENTRY = re.compile(r"\\bib(\*?)\s*{([^{}]*)}\s*{[\w.]*}\s*(?={)")
_AMSREFS_FIELD = re.compile(r"\b(\w++)\s*=\s*(?={)")
_MARKED = re.compile(r"\\(?:bibinfo|showarticletitle|bauthor|btitle|byear)\b")
_TITLE = r"bibinfo\s*{title}|showarticletitle|b[ac]?title"
_BOOK = r"bibinfo\s*{booktitle}|bb(?:ook)?title"
_JOURNAL = r"bibinfo\s*{journal}|bjournal|bjtitle"


def is_biblatex(latex: str) -> bool:
    return "\\field{" in latex and "\\entry{" in latex


def is_amsrefs(latex: str) -> bool:
    return "{biblist}" in latex and bool(_AMSREFS_ENTRY.search(latex))


def _text(latex: str) -> str:
    return as_printed(expanded(" ".join(latex.split())))


def _first(latex: str, command: str) -> str:
    return _text(next(arguments(latex, command), "")).strip(" ,")


def with_marked_fields(entry: Reference, latex: str) -> Reference:
    r"""Prefer fields marked as in `\bibinfo{title}{…}` to those guessed from punctuation."""
    if not _MARKED.search(latex):
        return entry
    title, book, journal = (_first(latex, command) for command in (_TITLE, _BOOK, _JOURNAL))
    # ACM's style marks editors as persons too, but after the first block.
    front = latex.partition("\\newblock")[0] if "{person}" in latex else latex
    marked = arguments(front, r"bibinfo\s*{(?:author|person)}|bauthor")
    # The styles that have both a given name and its initials print only one of them.
    spelled = (re.sub(rf"\\binits{GROUP}", "", n) if "\\bfnm" in n else n for n in marked)
    is_untitled = journal or (book and not entry.title)  # As in physics journals
    own = title or ("" if is_untitled else book or entry.title)
    return replace(
        entry,
        title=own.rstrip("."),
        authors=[name for said in spelled for name in names_in(_text(said))[0]] or entry.authors,
        date=_first(latex, r"bibinfo\s*{year}|byear")[:4] or entry.date,
        venue=venue_in(journal or (book if own != book else "")) or entry.venue,
        eprints=[*entry.eprints, *arguments(latex, "showeprint")],
    )


def of_amsrefs(latex: str) -> Iterator[tuple[str, Reference]]:
    """A starred entry is skipped. It only holds fields that others share, such as their book."""
    _, *parts = _AMSREFS_ENTRY.split(latex)
    for star, key, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if star:
            continue
        raw = _amsrefs_fields(group_at(body, 0)[0])
        said = defaultdict(str, {name: _text(values[0]) for name, values in raw.items()})
        within = _amsrefs_fields("".join(raw["book"] + raw["conference"]))["title"]
        names = [_text(name) for name in raw["author"]]
        yield key.strip(), Reference(
            title=said["title"].rstrip("."),
            subtitle=said["subtitle"],
            authors=[person for name in names for person in people(name.split(","))],
            more_authors="others" in names,
            date=(said["date"] or said["year"])[:4],
            venue=said["journal"] or said["booktitle"] or _text(next(iter(within), "")),
            doi="".join(raw["doi"][:1]),
            eprints=[said["eprint"]],
            urls=raw["url"] + raw["eprint"],
            remarks=[said["note"]],
            printed=True,
        )  # fmt: skip


def _amsrefs_fields(body: str) -> defaultdict[str, list[str]]:
    fields, end = defaultdict[str, list[str]](list), 0
    while name := _AMSREFS_FIELD.search(body, end):
        value, end = group_at(body, name.end())
        fields[name[1].lower()].append(value)
    return fields


def of_biblatex(latex: str) -> Iterator[tuple[str, Reference]]:
    r"""A key that is `\missing` from the library has an empty entry."""
    _, *parts = _BIBLATEX_ENTRY.split(latex)
    for key, raw in zip(parts[::2], parts[1::2], strict=True):
        if raw.startswith("{set}"):  # Its members have entries of their own.
            continue
        verbatim = {
            name: "".join(re.findall(r"\\verb (.*)", lines)).strip()
            for name, lines in re.findall(r"\\verb{(\w+)}((?:\s*+\\verb .*)*)", raw)
        }
        body = re.sub(r"\\bib(?:name|init)delim[a-z]?\s*", " ", without_comments(raw))
        said = {
            found[1]: _text(group_at(body, found.end())[0])
            for found in _BIBLATEX_FIELD.finditer(body)
        }
        yield key, Reference(
            title=said.get("title", ""),
            subtitle=said.get("subtitle", ""),
            authors=_biblatex_names(next(arguments(body, r"name{author}{\d+}{[^{}]*}"), "")),
            more_authors="\\true{moreauthor}" in body,
            date=said.get("year", ""),
            venue=said.get("journaltitle") or said.get("booktitle", ""),
            doi=verbatim.get("doi", ""),
            eprints=[verbatim.get("eprint", "")],
            urls=[verbatim.get("url", "")],
            remarks=[said.get("note", ""), said.get("howpublished", "")],
            printed=True,
        )  # fmt: skip


def _biblatex_names(latex: str) -> list[str]:
    names = []
    for person in latex.split("hash=")[1:]:
        parts = dict(re.findall(rf"\b(given|prefix|family|suffix)=({GROUP})", person))
        if not parts:  # Before BibLaTeX 3.3, the parts are positional.
            groups = re.findall(GROUP, person.partition("{")[2])
            parts = dict(zip(("family", "given", "prefix"), groups[::2], strict=False))
        said = (parts.get(part, "") for part in PARTS)
        names.append(_text(" ".join(said)))
    return names
