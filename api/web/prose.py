"""Turns a description of a method or board, in Markdown with formulas, into plain text."""

import re

from markdown_it import MarkdownIt
from pylatexenc.latex2text import LatexNodes2Text

from citewalk.graph.model.text import shorten

_DISPLAYED = re.compile(r"\$\$|\\begin\{|\\\[")
_INLINE = re.compile(r"\$([^$]{1,200})\$")
_CREDIT = re.compile(r"\(?(?:Image |Description )?(?:Source|Credit)s?:.*", re.I | re.S)


def prose(description: str, length: int = 700) -> str:
    r"""The whole sentences before its first displayed formula.

    >>> prose(r"**Adam** uses [momentum](https://a.b) $\beta\_1$. It goes so: $$ m = 1 $$")
    'Adam uses momentum β_1.'
    """
    opening, *formulas = _DISPLAYED.split(description[: 5 * length], maxsplit=1)
    blocks = (block.children or () for block in MarkdownIt().parse(opening))
    parts = (
        [
            t.content if t.type in ("text", "code_inline") else " " * t.type.endswith("break")
            for t in b
        ]
        for b in blocks
    )
    text = _CREDIT.sub("", " ".join(filter(None, map("".join, parts))))
    text = _INLINE.sub(lambda formula: _spelled(formula[1]), text).strip()
    whole, stop, _ = text[:length].rpartition(". ")
    return whole + "." if stop and (formulas or len(text) > length) else shorten(text, length)


def _spelled(formula: str) -> str:
    try:
        return str(LatexNodes2Text().latex_to_text(formula)).strip()
    except Exception:  # pylatexenc raises anything on a macro that lacks its arguments.
        return "…"
