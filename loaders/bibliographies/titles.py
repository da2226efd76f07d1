"""The TeX that publishers and arXiv leave in titles, outside any BibTeX file."""

import re

from citewalk.graph import limits
from citewalk.loaders.latex import GROUP, as_text

_APART = "\N{OBJECT REPLACEMENT CHARACTER}"
_WRAPPER = re.compile(r"</?(?:inline-formula|tex-math|formula|tex)\b[^<>]{0,200}>")
_TEX = re.compile(
    r"\$\$[^$]+\$\$|\$ [A-Za-z][^\s$]* \$|\\\([^$]{1,300}?\\\)"
    # As in Pandoc, so that the prices in "From $5 to $10" are no formula.
    r"|(?<!\\)\$(?:[^\s$][^$]*+(?<![\s\\])|(?=[^$]*\\[A-Za-z])[^$]*+)\$(?!\d)"
    rf"|\\[A-Za-z]+{GROUP}|\{{\\[^{{}}]+\}}|\\[&%#_]|\\['\"`^~](?:\w|\{{\w\}})"
    r"|(?<![\w^])\{[A-Z][\w-]*\}"
)


def without_tex(title: str) -> str:
    r"""Convert the TeX in a title. Dollars, braces and backslashes that are plain text are kept.

    >>> without_tex(r"$K$-theory of \emph{Tides} for $5 or $6, in C:\boats")
    'K-theory of Tides for $5 or $6, in C:\\boats'
    """
    if len(title) > limits.TITLE_LENGTH or not re.search(r"[$\\{]", title):
        return title
    bare = _WRAPPER.sub("", title).replace(_APART, "")
    # One call for all the pieces, since pylatexenc takes a millisecond to start.
    read = iter(as_text(_APART.join(map(_bare, _TEX.findall(bare)))).split(_APART))
    text = _TEX.sub(lambda tex: next(read, tex[0]).strip(), bare)
    return " ".join(text.split()) or title


def _bare(tex: str) -> str:
    """pylatexenc would set a displayed formula on a line of its own."""
    return f"${tex[2:-2]}$" if tex.startswith(("$$", "\\(")) else tex
