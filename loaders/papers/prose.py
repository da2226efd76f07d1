"""The running text of a LaTeX document: its title, authors and abstract, and where it cites."""

import re
from collections import defaultdict
from itertools import count

from citewalk.graph.model.person_names import TITLE_PAGE_NAME
from citewalk.graph.model.text import clean, shorten
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.latex import GROUP, OPTION, arguments, as_text
from citewalk.loaders.papers.citations import CITE, keys_of

_ASIDE = re.compile(
    rf"\\(?:thanks|footnote(?:text)?|inst|orcid\w*|tnote|textsuperscript|IEEEmembership|email"
    rf"|IEEEauthorblockA|IEEEauthorrefmark|includegraphics|affiliation|institute){OPTION}?\s*{GROUP}"
    rf"|\\(?:auto|eq|page|[cC])?ref{GROUP}|\\IEEEcompsocitemizethanks{GROUP}"
    rf"|\\footnotemark{OPTION}?|\$\s*(?:{{}})?\^[^$]{{0,60}}\$"
)
_FLOAT = re.compile(r"\\(begin|end)\s*{(?:\w*table|\w*figure|tabular\w?|thebibliography)\*?}")
_BREAK = re.compile(
    rf"(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!Fig\.)(?<=[.?!])\s+(?=[A-Z\\{{])|\n\s*\n|\\item\b"
    rf"|\\(?:(?:sub)*section|paragraph|begin|end)\*?\s*{GROUP}"
)
_BETWEEN_NAMES = re.compile(
    rf"\\(?:[aA]nd|AND|q?quad|hfill|enspace|\\{OPTION}?|hspace\*?{GROUP}|(?:begin|end){GROUP}{GROUP}?)"
    r"(?![a-z])|[,&]|\band\b|(?:~|\\[ ,;]){2,}"
)
_NAME = re.compile(TITLE_PAGE_NAME)
_AFFILIATION = re.compile(any_of("affiliation-words"), re.IGNORECASE)
_LAST_NAME = re.compile(r"(?<![\w\\-])([\w+-]*[A-Z\d][\w+-]*[A-Za-z\d+])[})~ ]*$")
_AS_A_NOUN = re.compile(r"\\(?:[cC]itet|[cC]iteauthor|citeA|newcite|[tT]extcites?)\b")
_MARK = re.compile("\ue000([0-9]+)\ue001")
"""Stands for a citation while its sentence is turned into text."""
_SENTENCES, _LONGEST = 3, 500

_Span = tuple[int, int]


def plain(latex: str) -> str:
    return clean(as_text(_ASIDE.sub("", CITE.sub("", latex))))


def roughly(sentences: list[str]) -> str:
    return re.sub(r"\\[A-Za-z]+", " ", CITE.sub("", " ".join(sentences)))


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


def sentences_of(body: str) -> list[str]:
    """Split the text outside tables and figures into sentences, which are still LaTeX."""
    kept, start, depth = [], 0, 0
    for mark in _FLOAT.finditer(body):
        if not depth:
            kept.append(body[start : mark.start()])
        depth, start = max(0, depth + (1 if mark[1] == "begin" else -1)), mark.end()
    return _BREAK.split("\n\n".join([*kept, body[start:]]))


def cited_names(body: str) -> dict[str, list[str]]:
    """The names that stand right before a citation of one work, as in "ResNet-50 \\cite{he}"."""
    found = defaultdict[str, dict[str, None]](dict)
    for use in CITE.finditer(body):
        before = _LAST_NAME.search(body[max(0, use.start() - 40) : use.start()])
        if before and len(keys := keys_of(use)) == 1:
            found[keys[0]][before[1]] = None
    return {key: list(names) for key, names in found.items()}


def citing_sentences(sentences: list[str]) -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for latex in sentences:
        uses, citing = list(CITE.finditer(latex)), defaultdict[str, list[int]](list)
        for number, use in enumerate(uses):
            for key in dict.fromkeys(keys_of(use)):
                if len(found[key]) < _SENTENCES:
                    citing[key].append(number)
        text, spans = _with_citations_placed(latex, uses) if citing else ("", {})
        for key, numbers in citing.items():
            excerpt = _excerpt(text, [spans[number] for number in numbers if number in spans])
            found[key] += [excerpt] if len(excerpt.split()) > 3 else []
    return found


def _with_citations_placed(latex: str, uses: list[re.Match[str]]) -> tuple[str, dict[int, _Span]]:
    """Convert a sentence to text, with the span of each citation that is not in a footnote."""
    numbers = count()
    marked = CITE.sub(lambda _: f"\ue000{next(numbers)}\ue001", latex.replace("\ue000", " "))
    first, *rest = _MARK.split(plain(re.sub(rf"\\\w*ref{GROUP}", "…", marked)))
    parts, length, spans = [first], len(first), {}
    for number, after in zip(map(int, rest[::2]), rest[1::2], strict=True):
        word = "[another work]" if _AS_A_NOUN.match(uses[number][0]) else ""
        spans[number] = length, length + len(word)
        parts += word, after
        length += len(word) + len(after)
    return "".join(parts), spans


def _excerpt(text: str, cited: list[_Span]) -> str:
    """Mark the citations of one work, and cut a long sentence to the part around the first."""
    is_late = bool(cited) and cited[0][0] > _LONGEST - len("[cited]…")
    place = cited[0][0] - _LONGEST // 2 if is_late else 0
    parts, end = ["…" * is_late], place + 2 * _LONGEST
    for start, stop in cited:
        if start <= end:
            parts += text[place:start], "[cited]"
            place = stop
    said = clean("".join([*parts, text[place:end]]))
    return shorten(re.sub(r" (?=[,.;)])", "", said), _LONGEST)
