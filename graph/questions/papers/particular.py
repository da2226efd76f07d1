"""Ranks papers that a task's literature cites and the rest of the store does not.

Few of a board's papers have their references loaded. So the papers that cite them ("followers")
count as that literature too, in proportion to how much of the task they cite.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from citewalk.graph.model.nodes import Method, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import slug
from citewalk.graph.stores.reader import Ranks, Reader

_BORROWED = 0.1
"""A paper belongs to the task this much if it only introduced a method that is used there."""
_MOST_CITERS, _MOST_FOLLOWERS = 2_000, 3_000
_MOST_USES_PER_RESULT = 2
_FEW_CITERS = 10
"""Added to each citer count, so that a paper cited twice, both times here, does not stand out."""


def particular_to(graph: Reader, own: Collection[str], tasks: Collection[str]) -> Ranks:
    """Score a paper by its citers in that literature, times their share of all its citers.

    The more a paper belongs to the task, the less it matters who else cites it.
    """
    on_task, belonging = _belonging(graph, own, tasks)
    votes = _followers(graph, graph.papers(own).values(), belonging)
    references = graph.neighbours({*votes, *own}, "references")
    here = defaultdict[str, float](float, dict.fromkeys(own, 0.0))
    for citing in sorted(references):
        for cited in references[citing]:
            # The citation being weighed must not be what makes the citing paper a follower.
            others = votes.get(citing, 0) - belonging.get(cited, 0)
            here[cited] += max(belonging.get(citing, 0), min(1, others / 2), 0)
    papers = sorted(graph.papers(here).values(), key=lambda paper: paper.id)
    uses = _uses(graph, own)

    def score(paper: Paper) -> float:
        belongs = belonging.get(paper.id, 0)
        unseen = max(
            0, min(uses[paper.id], _MOST_USES_PER_RESULT * on_task[paper.id]) - paper.citers
        )
        cited = here[paper.id] + belongs / 4 + unseen * belongs**2
        elsewhere = uses[paper.id] * (1 - belongs) ** 4
        share = cited / (paper.citers + unseen + elsewhere + _FEW_CITERS)
        return float(cited * share ** (1.25 - 0.75 * belongs))

    scores = np.array([score(paper) for paper in papers])
    return Ranks(
        scores / (scores.sum() or 1),
        np.array([paper.year or 0 for paper in papers], np.int64),
        sum(map(len, references.values())),
        lambda places: [papers[place].id for place in places],
    )


def _belonging(
    graph: Reader, own: Collection[str], tasks: Collection[str]
) -> tuple[Counter[str], dict[str, float]]:
    """Return how many of each paper's results are on the task, and what share that is."""
    everywhere, on_task = Counter[str](), Counter[str]()
    for result in graph.pointing_to(Result, "REPORTED_IN", own):
        if result.paper:
            everywhere[result.paper.paper] += 1
            on_task[result.paper.paper] += slug(result.task) in tasks
    return on_task, {
        paper: max(_BORROWED, on_task[paper] / (everywhere[paper] or 1)) for paper in own
    }


def _uses(graph: Reader, own: Collection[str]) -> Counter[str]:
    """A catalogue's count of the papers that use a method makes up for citers that are missing."""
    uses = Counter[str]()
    for method in graph.pointing_to(Method, "INTRODUCED_IN", own):
        if method.origin:
            uses[method.origin.paper] = max(uses[method.origin.paper], method.used_by)
    return uses


def _followers(
    graph: Reader, own: Iterable[Paper], belonging: dict[str, float]
) -> dict[str, float]:
    """Weigh each paper that cites the boards' papers by how much of the task it cites."""
    votes = defaultdict[str, float](float)
    citers = graph.neighbours([paper.id for paper in own if paper.citers <= _MOST_CITERS], "citers")
    for paper in sorted(citers):
        for citing in citers[paper]:
            votes[citing] += belonging[paper]
    closest = sorted(votes, key=lambda paper: (-votes[paper], paper))[:_MOST_FOLLOWERS]
    return {paper: votes[paper] for paper in closest}
