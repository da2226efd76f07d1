"""citewalk on its SQLite file, through the public interface. It also gives all the evidence."""

from collections.abc import Callable
from functools import partialmethod
from pathlib import Path
from typing import Any

import citewalk
from bench.scale.contest import DEPTH, PAGE
from citewalk.api.library import in_one_snapshot


class Contestant:
    def __init__(self, tables: Path, work: Path, loaded: Callable[[], None]) -> None:
        self.graph = citewalk.open(work / "bench.db")
        self.graph.load(*tables.glob("papers.*"), *tables.glob("citations.*"))
        loaded()
        self.graph.load(*sorted(tables.glob("results*")))

    def citing(self, paper: str, **options: Any) -> tuple[int, list[int]]:
        answer = self.graph.results_citing(paper, depth=DEPTH, limit=PAGE, **options)
        return answer.total, [item.hops for item in answer.items]

    def path(self, start: str, goal: str) -> int | None:
        paths = self.graph.path(start, goal, k=1).paths
        return paths[0].hops if paths else None

    def origins(self, board: str, inferred: bool = True) -> tuple[int, int]:
        answer = self.graph.origins(board, inferred=inferred, limit=PAGE)
        return answer.origin_papers, answer.without_origin

    # The peers guess no links, and list the nearest results. What is timed is the default order.
    citing_to_compare = partialmethod(citing, inferred=False, sort="nearest")
    origins_to_compare = partialmethod(origins, inferred=False)

    def similar(self, paper: str) -> dict[str, list[int]]:
        items = self.graph.similar(paper).items
        return {item.paper.id: [item.shared_references, item.cited_together] for item in items}

    def search(self, words: str) -> int:
        return self.graph.search(words, kind="paper", limit=PAGE).total

    def search_to_compare(self, words: str) -> int:
        """The peers match only whole words of titles."""
        return in_one_snapshot(self.graph, lambda s: s.graph.search("paper", words.split(), 0)[0])

    def influential(self) -> list[str]:
        return [item.paper.id for item in self.graph.influential(limit=10).items]
