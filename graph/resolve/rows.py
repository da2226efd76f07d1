"""The rows of a board as each source gave them, and what it takes for two to be one result."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from citewalk.graph.model import ids
from citewalk.graph.model.dates import earliest_first
from citewalk.graph.model.decisions import ResultDecision, StatedRow
from citewalk.graph.model.measures import is_setting, quantity
from citewalk.graph.model.nodes import setting_key
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import ResultRecord, ScoreRecord, Setting
from citewalk.graph.model.scores import rounding_of
from citewalk.graph.model.text import digest, fold, method_key, slug
from citewalk.graph.resolve.inputs import RuleInputs, Said

_YEAR = re.compile(r" ?\((?:19|20)\d\d\)$")


@dataclass(eq=False)
class Row:
    """The records that describe one result. For each field, the first stated value wins."""

    paper: Paper | None
    origin: str | None
    method: str | None
    site_id: str | None
    config: dict[str, Setting]
    scores: dict[str, ScoreRecord]
    records: list[ResultRecord]
    sources: set[str]
    parts: dict[str, list[ResultRecord]] = field(default_factory=dict)
    """The row's records, grouped by the id that each group would have as a separate result."""
    other_paper_ids: Sequence[str] = ()
    """The ids that the row's paper may have had before it was merged."""
    content: str | None = None  # The digest of the row's content, cached by `by_id`.
    guess: str | None = None
    unguessed: list["Row"] = field(default_factory=list)

    def absorb(self, other: "Row") -> None:
        """Merge in another row. Collections are replaced, not mutated, so copies are unaffected."""
        if not self.paper or (other.paper and _may_be(self.paper, other.paper)):
            self.paper = other.paper
        self.content = None
        self.other_paper_ids = sorted({*self.other_paper_ids, *other.other_paper_ids})
        self.origin = self.origin or other.origin
        if not self.method or (other.method and _YEAR.search(self.method)):
            self.method = other.method
        self.site_id = self.site_id or other.site_id
        self.config = self.config | {
            name: value
            for name, value in other.config.items()
            if _settings(self).get(slug(name)) is None
        }
        self.scores = self.scores | {
            key: score
            for key, score in other.scores.items()
            if key not in self.scores or _says_more(score, self.scores[key])
        }
        self.records = self.records + other.records
        self.sources = self.sources | other.sources
        self.parts = self.parts | {n: self.parts.get(n, []) + r for n, r in other.parts.items()}

    def absorb_by_guess(self, other: "Row", reason: str) -> None:
        self.unguessed = [part for row in (self, other) for part in row.unguessed or [replace(row)]]
        self.guess = reason
        self.absorb(other)

    def holds(self, stated: StatedRow) -> bool:
        return any(map(stated.fits, self.records))

    @property
    def date(self) -> str | None:
        """The earliest date. An exact day beats a month that only repeats the paper's month."""
        dates = {record.date for record in self.records if record.date}
        if self.paper and self.paper.appeared and any(date[8:] for date in dates):
            dates.discard(self.paper.appeared)
        return min(dates, key=earliest_first, default=None)

    def known_from(self) -> str | None:
        return self.date or (self.paper.appeared if self.paper else None)

    @property
    def name_key(self) -> str:
        """The method's name without a closing remark such as "(ensemble)"."""
        return _split_name(self.method or "")[0]

    def evidence(self) -> tuple[str | None, tuple[tuple[str, float | str], ...]]:
        values: dict[str, float | str] = {}
        for score in self.scores.values():
            value = score.raw if score.value is None else score.value
            values.setdefault(slug(score.name) or score.name, value)
        return self.paper.id if self.paper else None, tuple(sorted(values.items()))

    def setting(self) -> tuple[str, tuple[tuple[str, str], ...]]:
        config = (
            (name.casefold(), str(value).casefold())
            for name, value in self.config.items()
            if value is not None
        )
        return method_key(self.method or ""), tuple(sorted(config))


def by_id(board: str, rows: Iterable[Row]) -> dict[str, Row]:
    """Key rows by a digest of their content. Users keep these ids, so the recipe is fixed."""
    twins: Counter[str] = Counter()
    named = {}
    for row in rows:
        if not row.content:
            row.content = digest(board, row.site_id or (row.evidence(), row.setting()), length=16)
        content = row.content
        twins[content] += 1
        named[content if twins[content] == 1 else f"{content}-{twins[content]}"] = row
    return named


def name_parts(board: str, rows: Sequence[Row]) -> None:
    """Record each row's current id in `parts`, with the ids that it had before its paper merged.

    A result's id includes its paper's id, which changes when the paper gains a better one.
    """
    twins: Counter[str] = Counter()
    for name, row in by_id(board, rows).items():
        names = []
        for paper in () if row.site_id else row.other_paper_ids:
            content = digest(board, ((paper, row.evidence()[1]), row.setting()), length=16)
            twins[content] += 1
            names.append(content if twins[content] == 1 else f"{content}-{twins[content]}")
        row.parts = row.parts | dict.fromkeys([*names, name], row.records)


def stated_rows(
    board: str,
    said: Iterable[Said[ResultRecord]],
    metric_keys: Mapping[str, str],
    apart: Sequence[ResultDecision],
    inputs: RuleInputs,
) -> list[Row]:
    """Turn records into rows, joining those that share a site id or are lines of one result."""
    by_source: defaultdict[str, list[Row]] = defaultdict(list)
    by_site_id: dict[str | None, Row] = {}
    for source, record in said:
        row = Row(
            paper=inputs.paper(record.paper) if record.paper else None,
            origin=inputs.paper(record.origin).id if record.origin else None,
            method=record.method,
            site_id=record.site_id,
            config=record.config,
            scores={},
            records=[record],
            sources={source},
            other_paper_ids=_other_ids(record.paper, inputs),
        )
        for score in record.scores:
            row.scores.setdefault(metric_keys[score.name], score)
        if record.site_id and by_site_id.setdefault(record.site_id, row) is not row:
            by_site_id[record.site_id].absorb(row)
        else:
            by_source[source].append(row)
    found = []
    for rows in by_source.values():
        name_parts(board, rows)
        if len(joined := _with_lines_joined(rows, apart)) < len(rows):
            name_parts(board, joined)
        found += joined
    return found


def can_be_one(one: Row, other: Row, apart: Sequence[ResultDecision]) -> bool:
    return one.sources.isdisjoint(other.sources) and are_compatible(one, other, apart)


def are_compatible(one: Row, other: Row, apart: Sequence[ResultDecision]) -> bool:
    """Whether nothing that both rows state disagrees."""
    ours, theirs = _settings(one), _settings(other)
    return (
        not (one.site_id and other.site_id)
        and all(
            map(_either_or_equal, _split_name(one.method or ""), _split_name(other.method or ""))
        )
        and _either_or_equal(one.origin, other.origin)
        and not _are_two(one.paper, other.paper)
        and not (_is_rerun_of(one, other) or _is_rerun_of(other, one))
        and all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())
        and _scores_agree(one, other)
        and not any(is_about(decision, one, other) for decision in apart)
    )


def shared_scores(one: Row, other: Row) -> list[tuple[ScoreRecord, ScoreRecord]]:
    """The numbers that both rows have, without sizes and speeds."""
    pairs = ((score, other.scores.get(key)) for key, score in one.scores.items())
    return [(a, b) for a, b in pairs if b and a.value and b.value and not is_setting(a.name)]


def _scores_agree(one: Row, other: Row) -> bool:
    """Sources often miscopy a parameter count, so one paper's equal scores outweigh it."""
    keys = one.scores.keys() & other.scores
    differing = [one.scores[k] for k in keys if not _agree(one.scores[k], other.scores[k])]
    if not differing or any(quantity(score.name) != "parameters" for score in differing):
        return not differing
    equal = {a.raw for a, b in shared_scores(one, other) if a.value == b.value}
    signs = len(equal) + any("±" in raw for raw in equal) + (one.name_key == other.name_key != "")
    return bool(one.paper and one.paper == other.paper and equal) and signs > 1


def is_about(decision: ResultDecision, one: Row, other: Row) -> bool:
    ends = ((one, other), (other, one))
    return any(a.holds(decision.first) and b.holds(decision.second) for a, b in ends)


def rounding(score: ScoreRecord) -> float:
    """The score's rounding margin. A single digit is exact, since spreadsheets turn 2.0 into 2."""
    margin = rounding_of(score.raw, score.value) if score.value else 0.0
    is_one_digit = abs(score.value or 0) < 19 * margin
    return 0.0 if is_one_digit else margin * (1 + 1e-6)  # 0.05 has no exact binary form.


def _other_ids(stated: str | None, inputs: RuleInputs) -> list[str]:
    """The paper's possible earlier ids. It always used its best, so none is worse than `stated`."""
    if not stated or (paper := inputs.paper(stated).id) == stated:
        return []
    worst = ids.preference(stated)
    return [
        name for name in inputs.ids_of(paper) if name != paper and ids.preference(name) <= worst
    ]


def _with_lines_joined(rows: list[Row], apart: Sequence[ResultDecision]) -> list[Row]:
    alike = defaultdict(list)
    for row in rows:
        if (record := row.records[0]).is_line and len(row.scores) == 1:
            alike[row.paper, row.origin, row.setting(), record.date].append(row)
    absorbed = set()
    for first, *others in (result for lines in alike.values() for result in _paired_off(lines)):
        for other in others:
            if not any(is_about(decision, first, other) for decision in apart):
                first.absorb(other)
                absorbed.add(other)
    return [row for row in rows if row not in absorbed]


def _paired_off(lines: list[Row]) -> Iterator[tuple[Row, ...]]:
    """Group one-score lines into runs, in order, if every metric has the same number of lines."""
    by_metric = defaultdict(list)
    for line in lines:
        by_metric[next(iter(line.scores))].append(line)
    if len(by_metric) > 1 and len(set(map(len, by_metric.values()))) == 1:
        yield from zip(*by_metric.values(), strict=True)


def _settings(row: Row) -> dict[str, str]:
    return {slug(n): setting_key(n, value) for n, value in row.config.items() if value is not None}


@lru_cache(maxsize=10_000)
def _split_name(method: str) -> tuple[str, str]:
    """Split "BERT (ensemble)" into name and remark. A year in brackets is dropped."""
    name, _, remark = method_key(_YEAR.sub("", method)).replace("-", "").partition("(")
    return (name, remark) if name and remark.endswith(")") else (name + remark, "")


def _either_or_equal(one: str | None, other: str | None) -> bool:
    return not one or not other or one == other


def _is_rerun_of(row: Row, report: Row) -> bool:
    """A third party's run stays apart from a paper's or a maker's score, even an equal one."""
    return any(record.reproduction for record in row.records) and any(
        record.paper or record.self_report for record in report.records
    )


def _are_two(one: Paper | None, other: Paper | None) -> bool:
    if not one or not other or one.id == other.id:
        return False
    return not _may_be(one, other) and not _may_be(other, one)


def _may_be(titled: Paper, bare: Paper) -> bool:
    """Whether a paper with a title may be the same as an untitled one with a better kind of id."""
    is_better = ids.preference(bare.id)[0] < ids.preference(titled.id)[0]
    return bool(titled.title) and not bare.title and is_better


def _agree(one: ScoreRecord, other: ScoreRecord) -> bool:
    """Scores agree if they are equal up to rounding. A "?" or "-" agrees with anything."""
    if one.value is None or other.value is None:
        return _either_or_equal(fold(one.raw), fold(other.raw))
    return abs(one.value - other.value) <= max(rounding(one), rounding(other))


def _says_more(score: ScoreRecord, than: ScoreRecord) -> bool:
    if score.value == than.value or not _agree(score, than):
        return False
    return than.value is None or (score.value is not None and rounding(score) < rounding(than))
