"""The running text of a LaTeX document: its title, authors, abstract, sections and sentences."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from citewalk.graph.model.person_names import TITLE_PAGE_NAME
from citewalk.graph.model.records import PlaceKind
from citewalk.graph.model.text import clean
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.latex import GROUP, OPTION, arguments, as_text, environments
from citewalk.loaders.papers.citations import CITE

_ASIDE = re.compile(
    rf"\\(?:thanks|footnote(?:text)?|inst|orcid\w*|tnote|textsuperscript|IEEEmembership|email"
    rf"|IEEEauthorblockA|IEEEauthorrefmark|includegraphics|affiliation|institute){OPTION}?\s*{GROUP}"
    rf"|\\(?:auto|eq|page|[cC])?ref{GROUP}|\\IEEEcompsocitemizethanks{GROUP}"
    rf"|\\(?:maketitle|today)\b|\\color{GROUP}|\\footnotemark{OPTION}?|\$\s*(?:{{}})?\^[^$]{{0,60}}\$"
)
_FLOAT = r"(?:\w*table|\w*figure|tabular\w?|thebibliography)\*?"
FULL_STOP = r"(?<=[.?!])(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!Fig\.)(?![^()]{0,20}\))"
_BREAK = re.compile(
    rf"{FULL_STOP}\s+(?=[A-Z\\{{])|\n\s*\n|\\item\b"
    rf"|\\(?:(?:sub)*section|paragraph|begin|end)\*?\s*{GROUP}"
)
_HEADING = re.compile(
    rf"\\(?P<level>(?:sub){{0,2}}section|paragraph)\*?{OPTION}?\s*(?P<name>{GROUP})"
    r"|\\begin\s*{(?P<abstract>abstract)}"
)
_LEVELS = ("section", "subsection", "subsubsection", "paragraph")
_HEADING_LENGTH = 300
_BETWEEN_NAMES = re.compile(
    rf"\\(?:[aA]nd|AND|q?quad|hfill|enspace|\\{OPTION}?|hspace\*?{GROUP}|(?:begin|end){GROUP}{GROUP}?)"
    r"(?![a-z])|[,&]|\band\b|(?:~|\\[ ,;]){2,}"
)
_NAME = re.compile(TITLE_PAGE_NAME)
_AFFILIATION = re.compile(any_of("affiliation-words"), re.IGNORECASE)


class Sentence(NamedTuple):
    kind: PlaceKind
    section: str
    latex: str


class Sections:
    """Says under which headings a position in the document lies."""

    def __init__(self, body: str) -> None:
        self._starts, self._paths = [-1], [dict[int, str]()]
        for heading in _HEADING.finditer(body):
            level = _LEVELS.index(heading["level"] or "section")
            above = {n: name for n, name in self._paths[-1].items() if n < level}
            self._starts.append(heading.start())
            self._paths.append(above | {level: (heading["name"] or "Abstract")[:_HEADING_LENGTH]})

    def headings(self, position: int) -> dict[int, str]:
        """The headings as LaTeX, by their index in `_LEVELS`."""
        return self._paths[bisect(self._starts, position) - 1]

    def at(self, position: int) -> str:
        return section_name(map(plain_again, self.headings(position).values()))


def section_name(headings: Iterable[str]) -> str:
    return " > ".join(filter(None, (heading.strip(" .:") for heading in headings)))


def plain(latex: str) -> str:
    return clean(as_text(_ASIDE.sub("", CITE.sub("", latex))))


plain_again = lru_cache(maxsize=100)(plain)


def roughly(sentences: list[Sentence]) -> str:
    running = " ".join(sentence.latex for sentence in sentences if sentence.kind == "sentence")
    return re.sub(r"\\[A-Za-z]+", " ", CITE.sub("", running))


def title_of(text: str) -> str | None:
    return next(filter(None, map(plain, arguments(text, "(?:icml)?title"))), None)


def abstract_of(text: str) -> str | None:
    _, found, rest = text.partition("\\begin{abstract}")
    body = rest.partition("\\end{abstract}")[0] if found else next(arguments(text, "abstract"), "")
    return plain(body) or None


def authors_of(text: str) -> list[str]:
    r"""In `\author`, each group of names ends at the first line that has an affiliation."""
    names = []
    for block in arguments(text, "(?:icml)?author"):
        for group in re.split(r"\\(?:and|And|AND)\b", _ASIDE.sub("", block)):
            for line in re.split(r"\\\\", group):
                parts = [part.strip(" *†") for part in map(plain, _BETWEEN_NAMES.split(line))]
                names += people_among(parts)
                if any(_AFFILIATION.search(part) or "@" in part for part in parts):
                    break
    return list(dict.fromkeys(names))


def people_among(parts: list[str]) -> list[str]:
    return [part for part in parts if _NAME.fullmatch(part) and not _AFFILIATION.search(part)]


def sentences_of(body: str) -> list[Sentence]:
    """Split the running text and the captions into sentences, which are still LaTeX."""
    sections, found, start = Sections(body), list[Sentence](), 0
    for span in environments(body, _FLOAT)[0]:
        found += _running(body, start, span.start, sections)
        captions = arguments(body[span.start : span.end], "caption")
        parts = (part for caption in captions for part in _BREAK.split(caption))
        found += (Sentence("caption", sections.at(span.start), part) for part in parts)
        start = span.end
    return [*found, *_running(body, start, len(body), sections)]


def _running(body: str, start: int, end: int, sections: Sections) -> Iterator[Sentence]:
    for stop, onward in (*(gap.span() for gap in _BREAK.finditer(body, start, end)), (end, end)):
        if (latex := body[start:stop]).strip():
            yield Sentence("sentence", sections.at(start), latex)
        start = onward
