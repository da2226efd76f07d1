"""A `.bbl` file or a `thebibliography`: BibTeX's printed entries, or BibLaTeX's fields."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citewalk.loaders.bibliographies.reference import Reference
from citewalk.loaders.latex import GROUP, OPTION, arguments, as_text, group_at, without_comments
from citewalk.loaders.papers.bylines import names_in
from citewalk.loaders.papers.printed import read_entry

_ITEM = re.compile(
    rf"\\(?:bibitem{OPTION}{{0,3}}|harvarditem{OPTION}?\s*{GROUP}\s*{GROUP})\s*{{([^{{}}#]*)}}"
)
_ENTRY = re.compile(r"\\entry{([^{}]*)}")
_URL = re.compile(r"\\(?:url|href|doi|path)\s*{([^{}]*)}")
_LINK = re.compile(rf"\\href\s*{GROUP}\s*")
_ITALICS = re.compile(
    rf"\\(?:emph|textit|textbf|textsl)\s*({GROUP})|((?={{\\(?:em|it|sl)\b){GROUP})"
)
_LABELS = re.compile(
    rf"\\(?:bib(?:info|field)|bibitem(?:No)?Stop|BibitemShut|showISS?B?N\w*)\s*{GROUP}"
    r"|\\(?:BIBentry\w+|urlprefix|BibitemOpen|bibitem(?:start|end)|EndOfBibitem|showarticletitle)"
)
_WORDS = {
    "BIBand": "and", "harvardand": "and ", "bibnamedelim[a-z]": " ", "bibinitperiod": ".",
    "harvardyearleft": "(", "harvardyearright": ")", "BBA": "and", "BOthers": "et al",
    "APACyear(?:MonthDay)?": "", "doi": " doi:", "bysame": "———", "BCBL?T?": ",", "BPBI": ". ",
    "BHBI": ".-", "BBOP": "(", "BBCP": ")",
}  # fmt: skip
_WORD = re.compile(rf"\\(?:{'|'.join(f'({name})' for name in _WORDS)})(?![A-Za-z])")
_TITLE = r"bibinfo\s*{title}|showarticletitle|APACref[ab]title\s*" + GROUP
_SAME_AUTHORS = re.compile(r"[—–-]{2,}[.,]? ?")


def has_entries(latex: str) -> bool:
    is_biblatex = _ENTRY.search(latex) and "\\field{" in latex
    return bool(is_biblatex or _ITEM.search(without_comments(latex)))


def is_cut_short(latex: str) -> bool:
    return not re.search(
        r"\\end\s*{\w*thebibliography}|\\end(?:datalist|sortlist|refsection|input)", latex
    )


def entries(latex: str) -> Iterator[tuple[str, Reference]]:
    """Each with its key."""
    if "\\field{" in latex:
        yield from dict(_biblatex(latex)).items()  # Each list of a document repeats them.
        return
    # A percent sign in an address is no comment.
    text = without_comments(_URL.sub(lambda url: url[0].replace("%", "\\%"), latex))
    _, *parts = _ITEM.split(re.split(r"\\end\s*{\w*thebibliography}(?![\s\S]*\\bibitem)", text)[0])
    authors: list[str] = []
    for key, body in zip(parts[::2], parts[1::2], strict=True):
        entry = _printed(" ".join(body.partition("\\end{thebib")[0].split()), authors)
        authors = entry.authors
        yield key.strip(), entry


def _printed(latex: str, previous: list[str]) -> Reference:
    addresses = [url.replace("\\", "") for url in _URL.findall(latex)]
    text = _LABELS.sub("", _LINK.sub("", latex))
    text = _WORD.sub(lambda word: list(_WORDS.values())[(word.lastindex or 1) - 1], text)
    text = re.sub(r"\\(?:emph|textit|em|it)\b\s*(?={?et[~ .]+al)", "", text)
    text = _ITALICS.sub(lambda italic: f"⟦{italic[1] or italic[2]}⟧", text)
    blocks = (" ".join(as_text(block).split()) for block in text.split("\\newblock"))
    said = [
        block.replace("⟦ ", "⟦").replace(" ⟧", "⟧").replace("--", "–") for block in blocks if block
    ]
    if is_by_the_same := bool(said and previous and _SAME_AUTHORS.match(said[0])):
        said[0] = _SAME_AUTHORS.sub("A. Same. ", said[0], count=1).strip()
    entry = read_entry(said, addresses)
    if "\\bibinfo" in latex or "\\APAC" in latex or "\\showarticletitle" in latex:
        entry = _with_marked_fields(entry, latex)
    return replace(entry, authors=previous) if is_by_the_same else entry


def _with_marked_fields(entry: Reference, latex: str) -> Reference:
    title = next(arguments(latex, _TITLE), None) or next(
        arguments(latex, r"bibinfo\s*{booktitle}"), ""
    )
    front = latex.partition("\\newblock")[0] if "{person}" in latex else latex
    names = [
        names_in(as_text(name))[0] for name in arguments(front, r"bibinfo\s*{(?:author|person)}")
    ]
    return replace(
        entry,
        title=as_text(title).strip(" .,") or entry.title,
        authors=[name for found in names for name in found] or entry.authors,
        date=as_text(next(arguments(latex, r"bibinfo\s*{year}"), entry.date))[:4],
        eprints=[*entry.eprints, *arguments(latex, "showeprint")],
    )


def _biblatex(latex: str) -> Iterator[tuple[str, Reference]]:
    _, *parts = _ENTRY.split(latex)
    for key, raw in zip(parts[::2], parts[1::2], strict=True):
        verbatim = {
            name: "".join(re.findall(r"\\verb (.*)", lines)).strip()
            for name, lines in re.findall(r"(?s)\\verb{(\w+)}(.{0,5000}?)\\endverb", raw)
        }
        body = re.sub(r"\\bib(?:name|init)delim[a-z]?\s*", " ", without_comments(raw))
        said = {
            found[1]: " ".join(as_text(group_at(body, found.end())[0]).split())
            for found in re.finditer(
                r"\\field{(title|subtitle|\w*year|journaltitle|booktitle)}", body
            )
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
            printed=True,
        )  # fmt: skip


def _biblatex_names(latex: str) -> list[str]:
    names = []
    for person in latex.split("hash=")[1:]:
        parts = dict(re.findall(rf"\b(given|prefix|family|suffix)=({GROUP})", person))
        if not parts:  # Before version 3.3, the parts go by their places.
            groups = re.findall(GROUP, person.partition("{")[2])
            parts = dict(zip(("family", "given", "prefix"), groups[::2], strict=False))
        said = (parts.get(part, "") for part in ("given", "prefix", "family", "suffix"))
        names.append(" ".join(as_text(" ".join(said)).split()))
    return names
