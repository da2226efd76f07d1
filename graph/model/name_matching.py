"""Measures how much of a name occurs in a text, ignoring case, spacing and hyphens."""

import re
from functools import lru_cache
from typing import NamedTuple

from citewalk.graph.model.terms import FILLERS, parts
from citewalk.graph.model.text import initials, words
from citewalk.graph.vocabulary import entries, word_set

_LONGEST = _STEM = 5
_YEAR = re.compile(r"20[012]\d")
_EMPTY = {*FILLERS, "dataset", "benchmark", "set", "score", "corpus", "task", "v"}
_SPLITS = word_set("dataset-splits")
_SPELLINGS = dict(entry.split() for entry in entries("table-abbreviations"))


class Text(NamedTuple):
    words: frozenset[str]
    runs: frozenset[str]
    """Each run of up to five words, without its spaces."""


class Name(NamedTuple):
    core: tuple[str, ...]
    whole: str
    short: str
    details: tuple[str, ...]
    """The words in brackets, and those that name a split."""


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", text)
    return [
        _SPELLINGS.get(word, word.removesuffix("s") if len(word) > 4 else word)
        for word in parts(spaced)
    ]


@lru_cache(maxsize=500)
def text_of(text: str) -> Text:
    said = parts(text)
    runs = {"".join(said[n : n + k]) for n in range(len(said)) for k in range(1, _LONGEST + 1)}
    stems = (f"{word[:_STEM]}*" for word in said if len(word) > _STEM)
    return Text(frozenset([*_words(text), *said, *stems]), frozenset(runs))


@lru_cache(maxsize=50_000)
def name_of(name: str) -> Name:
    head, _, remark = name.partition("(") if not name.startswith("(") else (name, "", "")
    said = [word for word in _words(head) if word not in _EMPTY]
    core = tuple(word for word in said if word not in _SPLITS) or tuple(said)
    details = [word for word in (*said, *_words(remark)) if word not in core and word not in _EMPTY]
    whole = "".join(word for word in parts(head) if word not in _SPLITS)
    return Name(core, whole, initials(head) if " " in head.strip() else "", tuple(details))


@lru_cache(maxsize=100_000)
def share(name: Name, text: Text) -> float:
    """Return the share of the name that the text has. Long words count more than short ones.

    >>> [share(name_of("MS COCO (val)"), text_of(t)) for t in ("on MSCOCO", "COCO", "CIFAR")]
    [1.0, 0.6666666666666666, 0.0]
    """
    if name.whole in text.runs or (len(name.short) > 1 and name.short in text.runs):
        return 1.0
    weights = [min(len(word), 2 if word.isdigit() else 5) for word in name.core]
    found = sum(weight for word, weight in zip(name.core, weights, strict=True) if _has(text, word))
    return found / sum(weights) if weights else 0.0


def is_spelled_in(name: Name, text: Text) -> bool:
    """Whether the text has the name or one of its words, and not just a word that starts alike.

    >>> [is_spelled_in(name_of("TheoremQA dev"), text_of(t)) for t in ("on Theorem-QA", "theory")]
    [True, False]
    """
    spellings = (name.whole, name.short, *name.core)
    return any(word in text.runs for word in spellings if len(word) > 1 and not word.isdigit())


def _has(text: Text, word: str) -> bool:
    """Also match a word with another ending, or one cut short such as "Rec." or "WMT'14"."""
    forms = (word, f"{word[:_STEM]}*", word[:3], word[:4]) if len(word) > _STEM else (word,)
    return not text.words.isdisjoint((word, word[2:]) if _YEAR.fullmatch(word) else forms)


def details_in(name: Name, text: Text) -> float:
    """Score from -1 (the text has no detail of the name) to 1 (all). No details gives 0."""
    found = sum(_has(text, word) for word in name.details)
    return 2 * found / len(name.details) - 1 if name.details else 0.0


def split_in(text: Text) -> str | None:
    """Return the split that the text names, if only one. COCO's "test-dev" is a test set."""
    is_test = not text.words.isdisjoint(("test", "testdev", "teststd"))
    is_dev = not text.words.isdisjoint(("val", "minival", *["dev"] * ("testdev" not in text.runs)))
    return None if is_test == is_dev else "test" if is_test else "dev"


def stems(text: str) -> set[str]:
    return {word[:6] for word in words(text) if len(word) > 2 and word not in FILLERS}
