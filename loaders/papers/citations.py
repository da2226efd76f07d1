r"""The citation commands of LaTeX, natbib, BibLaTeX, apacite, csquotes and document classes.

>>> keys_in(r"\citep[see][]{a, b} \cite<cf.>{c} \parencites(all)()[1]{d}[2]{e} \volcite{3}[4]{f}")
['a', 'b', 'c', 'd', 'e', 'f']
"""

import re
from collections.abc import Iterator

from citewalk.loaders.latex import GROUP, OPTION

# Classes add commands of their own, so every name with "cite" in it counts, except for these.
_NOT_CITING = (
    r"bstctl|Declare|At[A-Z]|[A-Za-z]*?(?:[sS]et|def|Next|new(?=cites)|compso|bib)[cC]ite|mcite[A-Za-z]{2}"
    r"|[A-Za-z]*?[cC]ite(?:style|index|authoryear|text\b|setup|reset|color|form|font|dash|punct"
    r"|left|right|mid|todo|need|here|seer)"
)
_NAME = rf"\\(?=[A-Za-z]*?[cC]ite)(?!{_NOT_CITING})"
_NOTES = rf"\*?(?:\s*+<[^<>]*+>)?{OPTION}{{0,2}}+\s*+"
_KEYS = r"{(?:[^{}]++|{[^{}\\]*+})*+}"
_LATER_KEYS = r"{[^{}\\]*+}"
_SHARED_NOTES = r"\*?(?:\s*+\((?:[^(){}]++|" + GROUP + r")*+\)){0,2}+"
_VOLUME = rf"{OPTION}?\s*+{GROUP}{OPTION}?\s*+"
_QUOTE = r"\\(?:(?:foreign|hyphen|hybrid)(?:text|block)cquote\*?\s*+{\w+}|(?:text|block)cquote)"

CITE = re.compile(
    rf"{_NAME}(?:[A-Za-z]{{0,2}}[vV]olcite(?:s{_SHARED_NOTES}(?P<volumes>(?:{_VOLUME}{_KEYS})++)"
    rf"|\*?{_VOLUME}(?P<volume>{_KEYS}))"
    rf"|(?=[A-Za-z]*?[cC]ite(?:text)?s\b)[A-Za-z]++{_SHARED_NOTES}"
    rf"(?P<several>{_NOTES}{_KEYS}(?:{OPTION}{{0,2}}+\s*+{_LATER_KEYS})*+)"
    rf"|[A-Za-z]++{_NOTES}(?P<one>{_KEYS}))"
    rf"|(?:{_QUOTE}|\\begin{{displaycquote}}|\\bibentry){_NOTES}(?P<quoted>{_KEYS})"
)
_UNREAD = re.compile(r"\\(?:paren|text|auto|foot|no)?[cC]ite(?:[pts]|al[pt])?\*?\s*+[{\[<]")
_OPTION_OR_GROUP = re.compile(rf"{OPTION}|({GROUP})")
_LABEL = re.compile(rf"\\(?:bibitem|harvarditem){OPTION}")


def keys_of(use: re.Match[str]) -> list[str]:
    """`use` is a match of `CITE`."""
    groups = [said[1:-1] for said in _OPTION_OR_GROUP.findall(use[use.lastgroup or 0]) if said]
    listed = ",".join(groups[1::2] if use["volumes"] else groups)
    if "*" in listed or "[" in listed:  # REVTeX merges entries so: \cite{a,*[Also ]b}.
        listed = re.sub(rf"(?:^|(?<=,))\s*+(?:\*(?=[\w\[]))?{OPTION}*+", "", listed)
    keys = (key.strip().strip("{ }") for key in listed.split(","))
    return [key for key in keys if key and "#" not in key]


def keys_in(latex: str) -> list[str]:
    r"""The keys that are cited. Labels of `\bibitem`s are ignored, since they use `\citename`."""
    if "\\" not in latex:
        return []
    return [key for use in CITE.finditer(_LABEL.sub("", latex)) for key in keys_of(use)]


def unread(latex: str) -> Iterator[str]:
    """Yield the start of each citation whose keys cannot be read, such as an unclosed one."""
    for use in _UNREAD.finditer(latex):
        if not CITE.match(latex, use.start()):
            yield latex[use.start() : use.end() + 20]
