"""The words by which a name says that someone ran another party's method anew."""

import re

from citewalk.graph.model.text import loose
from citewalk.graph.vocabulary import any_of

RERUN = re.compile(rf"(?i)\b(?:{any_of('rerun-words')})")
FOOTNOTES = "†‡*∗⋆§¶♯♢◊⋄♠♣♡"
_MARK = re.compile(rf"\*+|[{FOOTNOTES}]")
_NOTE = re.compile(rf"({_MARK.pattern})([^.;{FOOTNOTES}]*)")


def is_rerun(label: str, caption: str) -> bool:
    """Whether a row, or the caption's note on its mark, says that the paper ran it anew.

    >>> [is_rerun(row, "*: reproduced by us. **: quoted.") for row in ("Net*", "Net**")]
    [True, False]
    """
    marks = _MARK.findall(label)
    notes = (note for mark, note in _NOTE.findall(caption) if mark in marks)
    return any(map(RERUN.search, (label, *notes)))


def plain_name(name: str) -> str:
    """The form in which a method and its reruns have one name.

    >>> plain_name("ResNet-50 (our impl.)") == plain_name("ResNet50")
    True
    """
    note = RERUN.search(name)
    return loose(name[: note.start()] if note else name)
