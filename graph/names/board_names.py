"""The board or metric that a name means though spelled otherwise: "WMT14 En-De", "SQuAD v1.1"."""

import re
from collections.abc import Collection, Sequence

from citewalk.graph import limits
from citewalk.graph.model.measures import is_setting, leaning
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.terms import parts
from citewalk.graph.model.text import initials, squash
from citewalk.graph.names.spelling import forms, is_one_task
from citewalk.graph.stores.reader import Reader

_LANGUAGES = dict(
    pair.split(":")
    for pair in """en:english de:german fr:french es:spanish zh:chinese cs:czech ru:russian
    ro:romanian fi:finnish tr:turkish ja:japanese vi:vietnamese it:italian pt:portuguese nl:dutch
    ar:arabic ko:korean hi:hindi lv:latvian et:estonian pl:polish""".split()  # noqa: SIM905
)
_UNSAID = {"version", "part", "to", "the", "dataset", "benchmark", "test", "set"}
_ACCURACY = re.compile(r"(?i)acc|correct|top.?1\b")
_YEAR = re.compile(r"20(\d\d)")


def spelling(dataset: str) -> list[str]:
    """
    >>> spelling("WMT'14 En→De") == spelling("WMT2014 English-German"), spelling("SQuAD v2.0")
    (True, ['squad', '2'])
    """
    text = re.sub(r"(?i)(?<!de)v(?=\d)|(?<=\d)\.0\b|[- ]1k\b", " ", dataset.replace("+", " plus "))
    found = (_LANGUAGES.get(part) or _YEAR.sub(r"\1", part) for part in parts(text))
    return [part for part in found if part not in _UNSAID]


def boards_meant(
    graph: Reader, dataset: str, task: str = "", *, or_longer: bool = False
) -> list[Benchmark]:
    """Those on that dataset: first those of that task, and then the largest.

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
    """2 for one task, 1 if it may be short for the other, as "MT" or "Translation" is."""
    if is_one_task(task, other):
        return 2
    theirs = {form for word in parts(other) for form in forms(word)}
    return int(squash(task) == initials(other) or (bool(task) and theirs >= set(parts(task))))


def metric_meant(name: str, beside: Collection[str], known: Sequence[str]) -> str | None:
    """Which of a board's metrics a table's is, given all that the table has.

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
    # Two names of measures are two measures, but accuracy goes by many names.
    alike = (m for m in free[:1] if is_alone and _ACCURACY.search(m) and _ACCURACY.search(name))
    return next(longer, None) or next(alike, None)
