"""Protocols and twin boards against the model-labelled cases in `labels/`, on the real store.

    python -m bench.likeness [STORE]

A third of the cases, chosen by a digest, was not looked at while the rules were written.
"""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

import citewalk
from bench.labelled import cases
from bench.purposes import figures
from bench.support import real_store
from citewalk.graph.model.protocols import PROTOCOLS
from citewalk.graph.model.text import digest

Judged = tuple[tuple[str, ...], bool, bool]
"""A case, what citewalk says, and its label."""


def protocols() -> Iterator[Judged]:
    labelled = cases("protocols")
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "names.csv")).open("w", encoding="utf-8", newline="") as file:
            rows = (("T", "D", "Accuracy", n, case["method"]) for n, case in enumerate(labelled))
            csv.writer(file).writerows([("task", "dataset", "metric", "value", "method"), *rows])
        (graph := citewalk.open(Path(folder, "names.db"))).load(path)
        found = {row.value: row.protocol for row in graph.leaderboard("D", limit=10_000).items}
    for number, case in enumerate(labelled):
        for protocol in PROTOCOLS:
            yield (case["method"],), protocol in found[number], protocol in case["protocol"]


def twins(graph: citewalk.Citewalk) -> Iterator[Judged]:
    for case in cases("boards"):
        found = [twin.id for twin in graph.leaderboard(case["first"], limit=0).twins]
        yield (case["first"], case["second"]), case["second"] in found, case["label"] == "same"


def report(title: str, judged: list[Judged]) -> None:
    for part, is_held_out in (("seen", False), ("held out", True)):
        some = [one for one in judged if (int(digest(*one[0]), 16) % 3 == 0) == is_held_out]
        print(f"{title}, {part}: {figures([one[1:] for one in some])}")
        for case, found, label in () if is_held_out else some:
            if found != label:
                print(f"  {'wrong' if found else 'missed'}: {' and '.join(case)}")


if __name__ == "__main__":
    report("Protocols", list(protocols()))
    with real_store() as store:
        report("Twins", list(twins(store)))
