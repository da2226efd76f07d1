"""LaTeX as the text that it prints, and finding one's way among its braces."""

import logging
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from citewalk.graph import limits

GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
"""A pattern for braces with what they hold, up to four deep."""
OPTION = rf"(?:\s*\[(?:[^\]{{}}]++|{GROUP})*+\])"

_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*+)%.*(?:\n[ \t]*+(?!\n))?")
_UNSEEN = re.compile(
    rf"\\(?:noop|noopsort|label|[hv]space\*?|[hv]?phantom|index|(?:cell|row|text)?color{OPTION}?)"
    rf"\s*{GROUP}|\\(?:kern|raise|lower|[hv]skip) ?-?[\d.]+ ?[a-z]{{2}}"
    r"(?: plus \S+ minus [\d.]+em)?|\\penalty-?\d+ ?|\\[-/@!]"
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
    r"""Of a field or a cell, in which `%` and `&` are meant as signs.

    pylatexenc takes a millisecond a call, so the commonest commands are settled before it.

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
    return _COMMENT.sub(r"\1", latex) if "%" in latex else latex


def group_at(latex: str, start: int) -> tuple[str, int]:
    """What the braces that open here hold, and where they end. Unclosed, they hold nothing."""
    depth = 0
    for mark in _BRACE.finditer(latex, start, start + limits.PROSE_LENGTH):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth <= 0:
            return latex[start + 1 : mark.start()], mark.end()
    return "", start + 1


def arguments(latex: str, command: str) -> Iterator[str]:
    """Of each use of a command, whose name is given as a pattern."""
    for use in re.finditer(rf"\\(?:{command}){OPTION}*\s*(?={{)", latex):
        yield group_at(latex, use.end())[0]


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
        r"""A style prints its argument, and a logo such as \LaTeX its name."""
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
