"""The running text of a LaTeX document: its title, authors and abstract, and where it cites."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from citewalk.graph import limits
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders.latex import GROUP, OPTION, arguments, as_text

CITE = re.compile(
    rf"\\(?!bstctl)[A-Za-z]*[cC]ite(?!style|indextrue)[A-Za-z]*\*?{OPTION}{{0,2}}\s*{{([^{{}}]*)}}"
)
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
_NAME = re.compile(
    r"(?:(?:[^\W\d_a-z][\w'’.-]*|v[ao]n|de[lr]?|d[aiu]|l[ae]) ){1,3}[^\W\d_a-z][^\W\d_][\w'’-]*"
)
_PLACE = re.compile(
    r"(?i)univ|institut|research|depart|school|college|\blab|\b(?:inc|ai|usa|uk|cs|city|team)\b|centr?e"
    r"|google|microsoft|facebook|deepmind|anonym|author|scien|engineer|academy|technolog|corporat|paper"
    r"|(?-i:\b[A-Z]{3,} [A-Z]|\bUC\b)|\b(?:tech|view|street|road|pkwy|europe)\b"
)
_LAST_NAME = re.compile(r"(?<![\w\\-])([\w+-]*[A-Z\d][\w+-]*[A-Za-z\d+])[})~ ]*$")
_SENTENCES, _LONGEST = 3, 500


def keys_in(latex: str) -> list[str]:
    return [key for use in CITE.finditer(latex) for key in map(str.strip, use[1].split(",")) if key]


def plain(latex: str) -> str:
    return clean(as_text(_ASIDE.sub("", CITE.sub("", latex))))


def roughly(sentences: list[str]) -> str:
    return re.sub(r"\\[A-Za-z]+", " ", CITE.sub("", " ".join(sentences)[: 2 * limits.PROSE_LENGTH]))


def title_of(text: str) -> str | None:
    return next(filter(None, map(plain, arguments(text, "(?:icml)?title"))), None)


def abstract_of(text: str) -> str | None:
    _, found, rest = text.partition("\\begin{abstract}")
    body = rest.partition("\\end{abstract}")[0] if found else next(arguments(text, "abstract"), "")
    return plain(body[:9_000]) or None


def authors_of(text: str) -> list[str]:
    """A block of authors has their addresses on the lines below each group of names."""
    names = []
    for block in arguments(text, "(?:icml)?author"):
        for group in re.split(r"\\(?:and|And|AND)\b", _ASIDE.sub("", block)):
            for line in re.split(r"\\\\", group):
                parts = [part.strip(" *†") for part in map(plain, _BETWEEN_NAMES.split(line))]
                if any(_PLACE.search(part) or "@" in part for part in parts):
                    names += people_among(parts)
                    break
                names += people_among(parts)
    return list(dict.fromkeys(names))


def people_among(parts: list[str]) -> list[str]:
    return [part for part in parts if _NAME.fullmatch(part) and not _PLACE.search(part)]


def sentences_of(body: str) -> list[str]:
    """Outside tables and figures, and still as LaTeX."""
    kept, start, depth = [], 0, 0
    for mark in _FLOAT.finditer(body):
        if not depth:
            kept.append(body[start : mark.start()])
        depth, start = max(0, depth + (1 if mark[1] == "begin" else -1)), mark.end()
    return _BREAK.split("\n\n".join([*kept, body[start:]]))


def cited_names(body: str) -> dict[str, list[str]]:
    """The names that stand right before a citation of one work, as in "ResNet-50 \\cite{he}"."""
    found = defaultdict[str, list[str]](list)
    for use in CITE.finditer(body):
        before = _LAST_NAME.search(body[max(0, use.start() - 40) : use.start()])
        if before and "," not in use[1] and before[1] not in found[use[1].strip()]:
            found[use[1].strip()].append(before[1])
    return found


def citing_sentences(sentences: list[str]) -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for latex, key in _uses(sentences):
        if len(found[key]) < _SENTENCES:
            marked = CITE.sub(partial(_mark, key), latex)
            text = re.sub(r" (?=[,.;)])", "", plain(re.sub(rf"\\\w*ref{GROUP}", "…", marked)))
            found[key] += [shorten(text, _LONGEST)] if len(text.split()) > 3 else []
    return found


def _mark(key: str, use: re.Match[str]) -> str:
    is_a_noun = re.match(r"\\(?:[cC]itet|[cC]iteauthor|newcite|[tT]extcite)\b", use[0])
    return "[cited]" if key in keys_in(use[0]) else "[another work]" if is_a_noun else ""


def _uses(sentences: list[str]) -> Iterator[tuple[str, str]]:
    for sentence in sentences:
        yield from ((sentence[:2_000], key) for key in dict.fromkeys(keys_in(sentence)))
