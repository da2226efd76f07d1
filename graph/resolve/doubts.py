"""A board's doubts for the user to settle: joins that were guessed, and joins nearly made."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from citewalk.graph.model.decisions import MetricDecision, ResultDecision
from citewalk.graph.model.measures import is_setting
from citewalk.graph.model.nodes import Doubt, Ref, Result
from citewalk.graph.model.text import count, digest, metric_key
from citewalk.graph.resolve.metric_names import MetricNames
from citewalk.graph.resolve.metrics import Ranking, is_test
from citewalk.graph.resolve.rows import Row, is_about

_FINGERPRINTS, _SCORES = 400, 4
_FEW = 10


def on_results(
    results: Sequence[Result], rows: Mapping[str, Row], decided: Sequence[ResultDecision]
) -> Iterator[Doubt]:
    """Doubts about results. `affects` grows with the number of rows ranked below the result."""
    first_of: dict[object, Result] = {}
    for result in results:
        affects = 1 + (result.ranked - result.rank if result.rank else 0) // (result.rank or 1)
        if result.guess:
            pair = result.unguessed[:2]
            yield _on_two("guess", pair, result.guess, affects)
        if not result.paper or not result.ranked or result.scores[0].value is None:
            continue
        twin = first_of.setdefault((result.paper.paper, result.scores[0].value), result)
        if set(twin.sources).isdisjoint(result.sources) and not any(
            is_about(decision, rows[twin.id], rows[result.id]) for decision in decided
        ):
            reason = "two sources give one paper this score, under other names or details"
            yield _on_two("suggestion", [twin, result], reason, affects)


def on_metrics(
    board: Ref,
    names: MetricNames,
    rankings: Mapping[str, Ranking],
    results: Sequence[Result],
    decided: Sequence[MetricDecision],
) -> Iterator[Doubt]:
    def doubt(kind: str, pair: Iterable[str], reason: str, affects: int) -> Doubt:
        first, second = (
            Ref(id=f"metric:{board.id}/{n}", name=f"{n} on {board.name}") for n in pair
        )
        fields = {"first": first, "second": second, "reason": reason, "affects": affects}
        return Doubt.model_validate({"kind": kind, "about": "metric", **fields})

    for pair in names.guessed:
        affects = rankings[names.keys[pair[0]]].metric.results
        yield doubt("guess", pair, "one name is the initials of the other", affects)
    sizes = {ranking.metric.name: ranking.metric.results for ranking in rankings.values()}
    settled = [{metric_key(d.first), metric_key(d.second)} for d in decided]
    for pair, papers in _renamed(results).items():
        if set(map(metric_key, pair)) not in settled:
            reason = f"no row has both, and sources give {count(papers, 'paper')} one score in each"
            largest_first = sorted(pair, key=lambda name: -sizes[name])
            yield doubt("suggestion", largest_first, reason, sizes[largest_first[1]])


def fingerprints(results: Sequence[Result]) -> dict[str, str]:
    """The scores of each paper by its digest, cut to three digits as sources round unalike."""
    found = defaultdict[str, set[str]](set)
    for result in results[:_FINGERPRINTS]:
        scores = (s.value for s in result.scores[:_SCORES] if s.value and not is_setting(s.metric))
        if result.paper:
            found[result.paper.paper].update(f"{value:.3g}" for value in scores)
    return {digest(paper, length=8): " ".join(sorted(found[paper])) for paper in sorted(found)}


def _on_two(kind: str, results: Sequence[Result], reason: str, affects: int) -> Doubt:
    def described(result: Result) -> Ref:
        scores = (
            f"{s.metric} {s.raw}" for s in result.scores if all(r.score(s.metric) for r in results)
        )
        said = (
            result.method and result.method.name,
            next(scores, None),
            result.paper and result.paper.paper,
        )
        name = f"{', '.join(filter(None, said))} on {result.benchmark.name}"
        return Ref(id=f"result:{result.id}", name=name)

    first, second = map(described, results)
    fields = {"first": first, "second": second, "reason": reason, "affects": affects}
    return Doubt.model_validate({"kind": kind, "about": "result", **fields})


def _renamed(results: Sequence[Result]) -> Counter[tuple[str, str]]:
    """For each two metrics that share no row, count the equal scores from different sources."""
    alike, having = defaultdict(list), defaultdict(set)
    for result in results:
        for score in result.scores:
            having[score.metric].add(result.id)
            if result.paper and score.value and not is_setting(score.metric):
                alike[result.paper.paper, score.value].append((score.metric, result.sources))
    pairs = Counter(
        (first, second)
        for found in alike.values()
        if 1 < len(found) < _FEW
        for first, ours in found
        for second, theirs in found
        if first < second and set(ours).isdisjoint(theirs) and is_test(first) == is_test(second)
    )
    return Counter({(a, b): n for (a, b), n in pairs.items() if having[a].isdisjoint(having[b])})
