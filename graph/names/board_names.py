"""Matches other spellings of a board or metric, such as "WMT14 En-De" or "SQuAD v1.1"."""

import re
from collections.abc import Collection, Sequence

from citewalk.graph import limits
from citewalk.graph.model.measures import is_setting, leaning
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.terms import parts
from citewalk.graph.model.text import initials, squash
from citewalk.graph.names.spelling import forms, is_one_task
from citewalk.graph.stores.reader import Reader
from citewalk.graph.vocabulary import entries, word_set

_LANGUAGES = dict(entry.split() for entry in entries("language-codes"))
_FILLERS = word_set("dataset-name-fillers")
_ACCURACY = re.compile(r"(?i)acc|correct|top.?1\b")
_YEAR = re.compile(r"20(\d\d)")


def spelling(dataset: str) -> list[str]:
    """
    >>> spelling("WMT'14 En→De") == spelling("WMT2014 English-German"), spelling("SQuAD v2.0")
    (True, ['squad', '2'])
    """
    text = re.sub(r"(?i)(?<!de)v(?=\d)|(?<=\d)\.0\b|[- ]1k\b", " ", dataset.replace("+", " plus "))
    found = (_LANGUAGES.get(part) or _YEAR.sub(r"\1", part) for part in parts(text))
    return [part for part in found if part not in _FILLERS]


def boards_meant(
    graph: Reader, dataset: str, task: str = "", *, or_longer: bool = False
) -> list[Benchmark]:
    """Find the boards on a dataset. Boards of `task` come first, and then the largest.

    With `or_longer`, "SST-2" also finds "SST-2 Binary classification".
    """
    if not (wanted := spelling(dataset)):
        return []
    key = "".join(wanted)

    def fits(name: str) -> bool:
        theirs = spelling(name)
        return "".join(theirs) == key or (or_longer and theirs[: len(wanted)] == wanted)

    _, hits = graph.with_terms("benchmark", [[f"{wanted[0][:4]}*"]], limits.ITEMS)
    near = [hit.id for hit in hits if key in "".join(spelling(hit.name))]
    boards = [board for board in graph.nodes(Benchmark, near).values() if fits(board.dataset)]
    return sorted(boards, key=lambda b: (-kinship(task, b.task), -b.results, b.id))


def kinship(task: str, other: str) -> int:
    """2 for the same task, 1 if `task` may be short for `other` ("MT", "Translation"), else 0."""
    if is_one_task(task, other):
        return 2
    theirs = {form for word in parts(other) for form in forms(word)}
    return int(squash(task) == initials(other) or (bool(task) and theirs >= set(parts(task))))


def metric_meant(name: str, beside: Collection[str], known: Sequence[str]) -> str | None:
    """Match a table's metric to one that the board knows. `beside` is all the table's metrics.

    >>> metric_meant("Top-1", ["Top-1"], ["Top 5 Accuracy", "Top 1 Accuracy"])
    'Top 1 Accuracy'
    >>> [metric_meant(name, [name], ["Percentage correct"]) for name in ("Test acc", "Error")]
    ['Percentage correct', None]
    """
    free = [m for m in known if m not in beside and leaning(m) * leaning(name) >= 0]
    longer = (
        m for m in free if squash(m).startswith(squash(name)) or squash(name).startswith(squash(m))
    )
    is_alone = sum(not is_setting(other) for other in beside) == 1
    # Different names mean different metrics, except for accuracy, which has many names.
    alike = (m for m in free[:1] if is_alone and _ACCURACY.search(m) and _ACCURACY.search(name))
    return next(longer, None) or next(alike, None)
