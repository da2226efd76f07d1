"""The words by which a name says that someone ran another party's method anew."""

import re

from citewalk.graph.model.text import loose
from citewalk.graph.vocabulary import any_of

RERUN = re.compile(rf"(?i)\b(?:{any_of('rerun-words')})")


def plain_name(name: str) -> str:
    """The form in which a method and its reruns have one name.

    >>> plain_name("ResNet-50 (our impl.)") == plain_name("ResNet50")
    True
    """
    note = RERUN.search(name)
    return loose(name[: note.start()] if note else name)
