"""Names and directions against the model-labelled cases in `labels/`, on the real store.

python -m bench.labelled [STORE]
"""

import csv
from collections import Counter

import citewalk
from bench.support import DATA, real_store


def cases(name: str) -> list[dict[str, str]]:
    with (DATA / "labels" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def naming(graph: citewalk.Citewalk, name: str, paper: str) -> str:
    try:
        return "taken" if graph.paper(name).id == paper else "wrong"
    except (citewalk.NotFoundError, citewalk.AmbiguousError) as error:
        return "offered first" if [c.id for c in error.candidates[:1]] == [paper] else "missed"


def searching(graph: citewalk.Citewalk, name: str, paper: str) -> str:
    first = [item.id for item in graph.search(name, limit=3).items]
    return "in the first three" if paper in first else "missed"


def direction(graph: citewalk.Citewalk, task: str, dataset: str, metric: str, better: str) -> str:
    board = graph.leaderboard(f"{task} on {dataset}", metric=metric, limit=0)
    if board.columns[0].lowest_first != (better == "lower"):
        return "wrong"
    return "in doubt, but in the right order" if board.direction == "unknown" else "right"


def report(title: str, verdicts: dict[str, str]) -> None:
    print(f"{title}: {dict(Counter(verdicts.values()))} of {len(verdicts)}")
    for case, verdict in verdicts.items():
        if verdict in ("wrong", "missed"):
            print(f"  {verdict}: {case}")


if __name__ == "__main__":
    with real_store() as graph:
        names = cases("names")
        report("Names", {case["name"]: naming(graph, **case) for case in names})
        report("Search", {case["name"]: searching(graph, **case) for case in names})
        directions = cases("directions")
        report("Directions", {", ".join(c.values()): direction(graph, **c) for c in directions})
