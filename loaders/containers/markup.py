"""The words of a cell or heading that is written in Markdown or HTML."""

import re

from citewalk.graph import limits
from citewalk.graph.model.text import clean, without_markup
from citewalk.loaders.input.table import Link

_RAISED = re.compile(r"<sup>([^<]*(?:<(?!/?sup>)[^<]*)*+)</sup>")
_STYLING = re.compile(r"(?i)</?(?:a|ins|mark|font|small|big|code|center|div|nobr|img)\b[^<>]*>")
_EMPHASIS = re.compile(
    r"(\*{2,3}|(?<![\w*])(?:\*|_{1,3}))(?=[^\s*_])((?:[^*]|\*(?!\*)){1,300}?\*?)(?<=\S)\1"
    r"(?:(?<=\*\*)(?!\*)|(?![\w*]))"
)
_ANCHOR = re.compile(r"""(?i)<a [^<>]*?href=["']([^"'<>]+)["'][^<>]*>((?:[^<]|<(?!/?a\b))*+)</a>""")


def anchors_in(text: str) -> list[Link]:
    return [Link(label, url) for url, label in _ANCHOR.findall(text)] if "<" in text else []


def plain(text: str) -> str:
    """Remove emphasis, tags and footnote marks.

    >>> [plain(text) for text in ("Buoy ***ensemble***", "**BERT***", "R<sup>2</sup>", "A* + B*")]
    ['Buoy ensemble', 'BERT*', 'R2', 'A* + B*']
    """
    if "<" in text:
        text = _STYLING.sub("", _RAISED.sub(_unless_footnote, text))
    text = without_markup(text)
    if ("*" in text or "_" in text) and len(text) <= limits.TITLE_LENGTH:
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))  # One may be within another.
    return clean(text)


def _unless_footnote(raised: re.Match[str]) -> str:
    """Keep a superscript if it is a power, as in "U²-Net", or a sign that tells two rows apart."""
    before = raised.string[max(raised.start() - 2, 0) : raised.start()]
    is_power = re.fullmatch(r"\W?[A-Za-z]", before) and raised[1].isdigit()
    return raised[1] if is_power or not any(map(str.isalnum, raised[1])) else ""
