"""LaTeX as the text that it prints."""

import logging
import re
from functools import cache
from typing import Any

from citewalk.graph import limits

_UNSEEN = re.compile(r"\\noop(?:sort)?\s*{[^{}]*}|\\(?:kern|raise|lower|hskip) ?-?[\d.]+ ?[a-z]{2}")
_SIZES = {"Large", "LARGE", "Huge"}

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def as_text(latex: str) -> str:
    r"""A field of a bibliography, in which `%` and `&` are meant as signs.

    >>> as_text(r"$\textsf{Lantern}$: {\"U}ber \TeX{} & \proglang{R}, {\em 5%}")
    'Lantern: Über TeX & R, 5%'
    """
    if "\\" not in latex or len(latex) > limits.TITLE_LENGTH * 5:
        return re.sub(r"[{}$]", "", latex).replace("~", " ")
    latex = _UNSEEN.sub("", latex)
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
    known = latex2text.get_default_latex_context_db()
    known.add_context_category(
        "signs", [latex2text.MacroTextSpec(*sign) for sign in signs.items()], prepend=True
    )
    known.set_unknown_macro_spec(latex2text.MacroTextSpec("", unknown))
    return latex2text.LatexNodes2Text(known)
