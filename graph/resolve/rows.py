"""Which rows of a board, from all its sources, are one result."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from citewalk.graph.model.nodes import method_key
from citewalk.graph.model.records import ResultRecord, ScoreRecord, Setting
from citewalk.graph.model.text import slug
from citewalk.graph.resolve.facts import Facts, Said


@lru_cache(maxsize=10_000)
def metric_key(name: str) -> str:
    """Metric names are equal whatever their case and punctuation."""
    return slug(name) or name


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

    def add(self, record: ResultRecord) -> None:
        self.records.append(record)
        self.method = self.method or record.method
        self.site_id = self.site_id or record.site_id
        self.config = self.config or record.config
        for score in record.scores:
            self.scores.setdefault(metric_key(score.name), score)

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


def join_rows(said: Iterable[Said[ResultRecord]], facts: Facts) -> list[Row]:
    """Join rows with one site id, then rows of different sources that say the same."""
    alike = defaultdict(list)
    for row in _by_site_id(said, facts):
        alike[row.evidence()].append(row)
    # Equal rows pair off first, so that a row without a method cannot take another's partner.
    return [row for rows in alike.values() for row in _pair(_pair(rows, _equal), _compatible)]


def _by_site_id(said: Iterable[Said[ResultRecord]], facts: Facts) -> Iterable[Row]:
    rows: dict[str | int, Row] = {}
    for number, (source, record) in enumerate(said):
        row = rows.setdefault(record.site_id or number, Row())
        row.add(record)
        row.sources.add(source)
        if record.paper and not row.paper:
            row.paper = facts.paper(record.paper).id
    return rows.values()


def _pair(rows: list[Row], fits: Callable[[Row, Row], bool]) -> list[Row]:
    if len(rows) == 1 or all(row.sources == rows[0].sources for row in rows):
        return rows
    joined: list[Row] = []
    for row in rows:
        for other in joined:
            both_on_site = row.site_id and other.site_id
            if row.sources.isdisjoint(other.sources) and not both_on_site and fits(row, other):
                for record in row.records:
                    other.add(record)
                other.sources |= row.sources
                break
        else:
            joined.append(row)
    return joined


def _equal(first: Row, second: Row) -> bool:
    return first.setting() == second.setting()


def _compatible(first: Row, second: Row) -> bool:
    parts = zip(first.setting(), second.setting(), strict=True)
    return all(ours == theirs or not ours or not theirs for ours, theirs in parts)
