"""The reasons why a better result may not be comparable with a paper's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citewalk.graph.model import protocols
from citewalk.graph.model.measures import is_setting
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.questions.review.claims import Claim, costs_of, protocol_of
from citewalk.graph.questions.review.quoting import Quotes
from citewalk.graph.questions.review.references import References
from citewalk.graph.stores.reader import Reader

_CROWD, _FAR_LARGER, _FAR_AHEAD = 3, 2, 4
_SUITE = 8
_RICHER: dict[Protocol, str] = {
    "ensemble": "an ensemble",
    "extra-data": "extra data",
    "test-time": "work at test time",
}


class Referee:
    """Judges the results that are ahead of one claim."""

    def __init__(
        self,
        graph: Reader,
        claim: Claim,
        cited: References,
        quotes: Quotes,
        ahead: Sequence[Result],
    ) -> None:
        self._claim, column = claim, claim.column
        self._rivals = {result.paper.paper for result in ahead if result.paper}
        self._agreeing, self._differing = quotes.tally(column) if column else (1, 0)
        self._quoted = defaultdict[str, list[tuple[float, set[Protocol]]]](list)
        self._column: list[float] = []
        if column:
            for entry in column.series.entries:
                self._column.append(value := column.conversion(entry.value))
                for paper in cited.origins(entry):
                    self._quoted[paper.id].append((value, set(protocol_of(column, entry))))
        self._hints = defaultdict[str, dict[Protocol, str]](dict)
        for work in graph.details(self._rivals).values():
            for place, text in (("abstract", work.abstract), ("title", work.title)):
                stated = protocols.stated_in(text or "", claim.scale.board.name)
                self._hints[work.id] |= dict.fromkeys(stated, f"its paper's {place} speaks of")
        self._is_varied = any(is_setting(metric.name) for metric in claim.scale.board.metrics)
        for _, row in (score for scale in (claim.scale, *claim.twins) for score in scale.scores):
            self._is_varied |= bool(row.protocol)
            if row.paper:
                self._hints[row.paper.paper] |= dict.fromkeys(
                    row.protocol, "another row of its paper has"
                )

    def objections(self, value: float, result: Result) -> Iterator[str]:
        """The surest first. A row that the paper's own column has needs no more proof."""
        claim, paper = self._claim, result.paper.paper if result.paper else ""
        margin = 2 * max(claim.margin, claim.scale.margin(result))
        quoted = [said for number, said in self._quoted[paper] if abs(number - value) <= margin]
        stated = set(result.protocol).union(*quoted)
        yield from self._stated(value, result, stated)
        if not quoted:
            yield from self._likely(value, result, paper)

    def _stated(self, value: float, result: Result, stated: set[Protocol]) -> Iterator[str]:
        claim = self._claim
        yield from (
            f"it has {what}" for p, what in _RICHER.items() if p in stated - {*claim.protocol}
        )
        named = protocols.stated_in(claim.scale.board.name)
        for shots in (
            p for p in claim.protocol if p.endswith("shot") and p not in (*stated, *named)
        ):
            yield f"the paper's score is {shots}"
        if claim.perhaps is not None and not claim.scale.is_better(value, claim.perhaps):
            yield f"the paper also has {claim.perhaps:g}, which may belong on this board"
        if claim.is_secondary:
            yield "it is not the board's first metric"
        if claim.other_split:
            yield f"the paper's score is on the {claim.other_split} set, and the board may not be"
        for name, times in self._sizes(result).items():
            yield from [f"it has {times:.1f} times the {name}"] * (times > _FAR_LARGER)
        if claim.suite >= _SUITE:
            yield f"it is one of the table's {claim.suite} tasks, and every method loses on some"
        if abs(value - (claim.best or 0)) < claim.deviation:
            yield "it is within the deviation of the paper's score"

    def _likely(self, value: float, result: Result, paper: str) -> Iterator[str]:
        claim, hints = self._claim, self._hints[paper]
        if not paper:
            yield "no paper says how it was obtained"
        for number, _ in sorted(self._quoted[paper], key=lambda one: abs(one[0] - value))[:1]:
            yield f"the paper quotes this work with {number:g}, so this is another model or setting"
        if self._differing > max(1, self._agreeing):
            yield "the paper's baselines differ from the board's, so its setting is another"
        if "extra-data" in claim.protocol:
            yield "the paper uses extra data, and this one's may be more"
        open_ = [] if result.protocol else [p for p in _RICHER if p not in claim.protocol]
        yield from (f"{hints[p]} {_RICHER[p]}" for p in open_ if p in hints)
        if not result.method and (self._is_varied or len(self._rivals) > 1):
            yield "the board does not say which model this is"
        if claim.has_fixed_size and not self._sizes(result):
            yield "the paper compares at one model size, and this one's is not known"
        if claim.is_thrifty and not self._sizes(result):
            yield "the paper is about cost, and this one's is not known"
        yield from self._by_its_table(value)

    def _by_its_table(self, value: float) -> Iterator[str]:
        """Many tables compare at a fixed size or budget, which no board knows of."""
        claim, column, rivals = self._claim, self._column, len(self._rivals)
        if not column or claim.best is None:
            return
        if not self._agreeing:
            yield "none of the column's baselines is on the board, so its setting may be another"
        if abs(value - claim.best) > _FAR_AHEAD * (max(column) - min(column)):
            yield "it is so far beyond the whole column that its setting seems another"
        leads = not any(claim.scale.is_better(other, claim.best) for other in column)
        if not leads and claim.shows_costs:
            yield "the table weighs scores against cost, and claims no record"
        if rivals > _CROWD and not (leads and claim.is_bold and rivals <= 2 * _CROWD):
            yield f"with {rivals} works ahead, the table seems to compare in a setting of its own"

    def _sizes(self, result: Result) -> dict[str, float]:
        own = self._claim.costs
        return {name: size / own[name] for name, size in costs_of(result) if own.get(name)}
