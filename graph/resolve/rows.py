"""Which rows of a board, from all its sources, are one result."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from citewalk.graph.model.decisions import ResultDecision, StatedRow
from citewalk.graph.model.records import ResultRecord, ScoreRecord, Setting
from citewalk.graph.model.text import method_key, metric_key
from citewalk.graph.resolve.inputs import RuleInputs, Said


@dataclass
class Row:
    """The records that describe one result. Of each field, the first that is stated counts."""

    paper: str | None = None
    method: str | None = None
    site_id: str | None = None
    config: dict[str, Setting] = field(default_factory=dict)
    scores: dict[str, ScoreRecord] = field(default_factory=dict)
    records: list[ResultRecord] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    former_ids: list[str] = field(default_factory=list)

    def add(self, record: ResultRecord) -> None:
        self.records.append(record)
        self.method = self.method or record.method
        self.site_id = self.site_id or record.site_id
        self.config = self.config or record.config
        for score in record.scores:
            self.scores.setdefault(metric_key(score.name), score)

    def absorb(self, other: "Row") -> None:
        for record in other.records:
            self.add(record)
        self.paper = self.paper or other.paper
        self.sources |= other.sources
        self.former_ids += other.former_ids

    def holds(self, stated: StatedRow) -> bool:
        return any(map(stated.fits, self.records))

    def evidence(self) -> tuple[str | None, tuple[tuple[str, float | str], ...]]:
        """What two sources must agree on to be describing one result."""
        values = (
            (metric, score.raw if score.value is None else score.value)
            for metric, score in self.scores.items()
        )
        return self.paper, tuple(sorted(values))

    def setting(self) -> tuple[str, tuple[tuple[str, str], ...]]:
        """What two sources may leave out, but must not disagree on."""
        config = (
            (name.casefold(), str(value).casefold())
            for name, value in self.config.items()
            if value is not None
        )
        return method_key(self.method or ""), tuple(sorted(config))


def join_rows(
    said: Iterable[Said[ResultRecord]], apart: Sequence[ResultDecision], inputs: RuleInputs
) -> list[Row]:
    """Join rows with one site id, then rows of different sources that say the same."""
    alike = defaultdict(list)
    for row in _by_site_id(said, inputs):
        alike[row.evidence()].append(row)
    # Equal rows pair off first, so that a row without a method cannot take another's partner.
    return [
        row
        for rows in alike.values()
        for row in _pair(_pair(rows, _equal, apart), _compatible, apart)
    ]


def join_decided(rows: dict[str, Row], decisions: Iterable[ResultDecision]) -> dict[str, Row]:
    """Join the rows that the user declared the same. The first that was named keeps its id."""
    for decision in (decision for decision in decisions if decision.same):
        firsts, seconds = (
            [name for name, row in rows.items() if row.holds(stated)]
            for stated in (decision.first, decision.second)
        )
        if firsts and seconds:
            kept, *others = dict.fromkeys(firsts + seconds)
            for name in others:
                rows[kept].absorb(rows.pop(name))
                rows[kept].former_ids.append(name)
    return rows


def is_about(decision: ResultDecision, one: Row, other: Row) -> bool:
    ends = ((one, other), (other, one))
    return any(a.holds(decision.first) and b.holds(decision.second) for a, b in ends)


def _by_site_id(said: Iterable[Said[ResultRecord]], inputs: RuleInputs) -> Iterable[Row]:
    rows: dict[str | int, Row] = {}
    for number, (source, record) in enumerate(said):
        row = rows.setdefault(record.site_id or number, Row())
        row.add(record)
        row.sources.add(source)
        if record.paper and not row.paper:
            row.paper = inputs.paper(record.paper).id
    return rows.values()


def _pair(
    rows: list[Row], fits: Callable[[Row, Row], bool], apart: Sequence[ResultDecision]
) -> list[Row]:
    if len(rows) == 1 or all(row.sources == rows[0].sources for row in rows):
        return rows
    joined: list[Row] = []
    for row in rows:
        for other in joined:
            may_join = row.sources.isdisjoint(other.sources) and not (row.site_id and other.site_id)
            if may_join and fits(row, other) and not any(is_about(d, row, other) for d in apart):
                other.absorb(row)
                break
        else:
            joined.append(row)
    return joined


def _equal(first: Row, second: Row) -> bool:
    return first.setting() == second.setting()


def _compatible(first: Row, second: Row) -> bool:
    parts = zip(first.setting(), second.setting(), strict=True)
    return all(ours == theirs or not ours or not theirs for ours, theirs in parts)
