"""Converting LaTeX to plain text, and finding its environments and its commands' arguments."""

import logging
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from citewalk.graph import limits

GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
"""A pattern for braces with what they hold, up to four deep."""
OPTION = rf"(?:\s*+(?:\[(?:[^\]\[{{}}]++|{GROUP})*+){{1,3}}+\])"
"""An optional argument. It ends at a fourth `[`, so that unclosed ones take linear time."""

_COMMENT_OR_VERBATIM = re.compile(
    r"%.*(?:\n[ \t]*+(?!\n))?|\\(?:[\\%]"
    r"|(?P<link>(?:url|href|nolinkurl|path|doi)\s*+{[^{}]*+})"
    r"|(?:[vV]erb\*?|lstinline(?:\[[^\]\[]*+\])?|mintinline{\w+})"
    r"(?P<sign>[^\w\s{\[\\}])(?P<code>.*?)(?:(?P=sign)|(?m:$))"
    r"|begin\s*+{(?P<listing>(?:[BL]?V|v)erbatim\*?|lstlisting|minted|filecontents\*?)}"
    r"(?s:.*?)(?:\\end\s*+{(?P=listing)}|\Z))"
)
_UNSEEN = re.compile(
    rf"\\(?:noop|noopsort|label|[hv]space\*?|[hv]?phantom|index|(?:cell|row|text)?color{OPTION}?)"
    rf"\s*{GROUP}|\\(?:kern|raise|lower|[hv]skip) ?-?[\d.]+ ?[a-z]{{2}}"
    r"(?: plus [^\s\\]+ minus [\d.]+em)?|\\usefont(?:{[^{}]*}){4}|\\penalty-?\d+ ?|\\[-/@!]"
)
_STYLE = re.compile(
    r"\\(?:emph|text(?:bf|it|sc|tt|rm|sf|sl|up|md|normal)?|math(?:bf|rm|it|sf|tt)|mbox|url|natexlab"
    r"|em|bf|it|sc|tt|rm|sf|sl|relax|protect|newblock|small|(?:footnote|script)size"
    r"|underline|bm|boldsymbol|ensuremath|(?:bf|sc|it)(?:series|shape)|[be]group)(?![A-Za-z])\s*"
)
_SIGN = re.compile(
    r"""\\(?:[`'^"~=.]\s*(?:\{\\?\w\}|\\[ij]\b ?|\w)|[cvuHkr](?:\{\\?\w\}| \w)|[&%#_ ,;:]"""
    r"|(?:ss|o|O|l|L|aa|AA|ae|i|pm|times|dag|d?dagger|uparrow|downarrow)(?![A-Za-z]))"
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_SIZES = {"Large", "LARGE", "Huge"}

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def as_text(latex: str) -> str:
    r"""Convert a field or a cell, in which `%` and `&` are ordinary characters.

    pylatexenc takes a millisecond a call, so the commonest commands are handled without it.

    >>> as_text(r"$\textsf{Lantern}$: {\"U}ber \TeX{} & \proglang{R}, {\em 5%}")
    'Lantern: Über TeX & R, 5%'
    """
    if "\\" in latex:
        latex = _STYLE.sub(
            "", _UNSEEN.sub("", latex.replace("\\\\", " ").replace("\\xspace", "{}"))
        )
        if "\\" in _SIGN.sub("", latex) and len(latex) <= limits.TITLE_LENGTH * 5:
            return _converted(latex)
        latex = _SIGN.sub(lambda sign: _converted(sign[0]), latex)
    return re.sub(r"[{}$]", "", latex).replace("~", " ")


def without_comments(latex: str) -> str:
    r"""Remove comments and listings. In a URL or in `\verb`, a percent sign starts no comment.

    >>> print(without_comments(r"\url{a.org/b%20c} \verb|5% \cite{x}| 6\% % not this"), "!")
    \url{a.org/b%20c} 5\% citex 6\%  !
    """

    def kept(found: re.Match[str]) -> str:
        if found["link"]:
            return re.sub(r"%\n\s*", "", found[0])  # BibTeX breaks long addresses like this.
        if found["sign"]:
            return re.sub(r"([%&])", r"\\\1", re.sub(r"[\\{}$]", "", found["code"]))
        return "" if found["listing"] or found[0][0] == "%" else found[0]

    return _COMMENT_OR_VERBATIM.sub(kept, latex)


def closing_braces(latex: str) -> dict[int, int]:
    """Map the index of each opening brace to that of its closing brace, if it has one."""
    closing, unclosed = {}, []
    for mark in _BRACE.finditer(latex):
        if mark[0] == "{":
            unclosed.append(mark.start())
        elif mark[0] == "}" and unclosed:
            closing[unclosed.pop()] = mark.start()
    return closing


_recent_closing_braces = lru_cache(maxsize=2)(closing_braces)


def group_at(latex: str, start: int) -> tuple[str, int]:
    """The content of the group that opens at `start`, and its end. An unclosed group is empty."""
    end = _recent_closing_braces(latex).get(start, start)
    return latex[start + 1 : end], end + 1


def arguments(latex: str, command: str) -> Iterator[str]:
    """Yield the argument of each use of `command`, which is a pattern. Nested uses are skipped."""
    pattern, end = re.compile(rf"\\(?:{command}){OPTION}*+\s*+(?={{)"), 0
    while use := pattern.search(latex, end):
        argument, end = group_at(latex, use.end())
        yield argument


class Span(NamedTuple):
    start: int
    end: int


def environments(body: str, names: str) -> tuple[list[Span], list[int]]:
    """Return the outermost environments with these names, and the starts of unclosed ones."""
    found, unclosed, reopened = list[Span](), list[int](), set[int]()
    for mark in re.finditer(rf"\\(begin|end)\s*{{(?:{names})}}", body):
        if mark[1] == "begin":
            unclosed.append(mark.start())
        elif not unclosed:  # A block of authors may close the class's tabular and open it again.
            reopened.add(body.find("\\begin", mark.end(), mark.end() + 100))
        else:
            start = unclosed.pop()
            del found[bisect(found, (start,)) :]
            found.append(Span(start, mark.start()))
    return found, [start for start in unclosed if start not in reopened]


@lru_cache(maxsize=10_000)
def _converted(latex: str) -> str:
    try:
        return str(_converter().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)))
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        return latex  # pylatexenc fails in these ways on a macro that lacks its argument.


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    def unknown(node: Any, l2tobj: Any) -> str:
        r"""An unknown macro prints its argument, or its name if it looks like a logo, as \LaTeX."""
        if arguments := node.nodeargd and node.nodeargd.argnlist:
            return str(l2tobj.nodelist_to_text(arguments[-1:]))
        name, after = node.macroname, node.parsing_state.s[node.pos + node.len :][:2]
        is_logo = not name.islower() and name.isalpha() and name not in _SIZES
        takes_argument = after.startswith("{") and after != "{}"
        return name + node.macro_post_space if is_logo and not takes_argument else ""

    signs = {"textbraceleft": "{", "textbraceright": "}", "slash": "/", "textunderscore": "_"}
    signs |= {"textless": "<", "textgreater": ">", "textbar": "|", "textquotesingle": "'"}
    known = latex2text.get_default_latex_context_db()
    known.add_context_category(
        "signs", [latex2text.MacroTextSpec(*sign) for sign in signs.items()], prepend=True
    )
    known.set_unknown_macro_spec(latex2text.MacroTextSpec("", unknown))
    return latex2text.LatexNodes2Text(known)
