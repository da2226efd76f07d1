"""Places a paper's scores on boards, from its tables or from its rows in the store."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeVar

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.graph.model.manuscript import Grid, Manuscript
from citewalk.graph.model.measures import is_setting
from citewalk.graph.model.name_matching import is_spelled_in, name_of, text_of
from citewalk.graph.model.nodes import Benchmark, Ref, Result
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.records import Model
from citewalk.graph.model.series import Entry, series_in, ways_of
from citewalk.graph.model.text import shorten
from citewalk.graph.questions.review import choosing, placing
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.judging import Claim
from citewalk.graph.questions.review.ownership import own_entries, own_names
from citewalk.graph.questions.review.references import References
from citewalk.graph.questions.review.scales import Scale, kinship, likely_boards, scales_of
from citewalk.graph.stores.reader import Reader

_Score = TypeVar("_Score", float, tuple[float, float])
_DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+")
_WHERE = {
    "heading": "its heading",
    "caption": "the caption",
    "context": "the text about the table",
    "abstract": "the abstract",
}


class PlacedRow(Model):
    method: str | None
    value: float = Field(description="The value on the board's scale.")
    own: bool
    origin: PaperRef | None = Field(description="The paper that the row cites.")
    raw: str
    setting: str | None = Field(None, description="The heading of its part of the table.")
    line: int = 0


class Placed(Model):
    benchmark: Ref
    metric: str
    table: str | None = Field(description="Null for a stored paper's own rows.")
    rows: list[PlacedRow]
    column: str | None = None
    reason: str
    task: str
    dataset: str
    compared: bool = Field(True, description="Whether the board was searched for better results.")


class Unplaced(Model):
    table: str
    caption: str
    columns: list[str]
    reason: str
    likeliest: Ref | None = None


@dataclass
class Scores:
    placed: list[Placed] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    placed_claims: list[Claim] = field(default_factory=list)
    """The claims that follow from the placed columns alone, without the merely possible ones."""
    columns: list[Candidate] = field(default_factory=list)
    unconfirmed: set[str] = field(default_factory=set)
    """The boards that credit a stored paper with scores that may be someone else's."""


def stored_scores(graph: Reader, paper: PaperDetails) -> Scores:
    """Compare a metric only where the best row credited to the paper is known to be its own.

    Boards also credit a paper with other people's later runs of its method.
    """
    rows = graph.pointing_to(Result, "REPORTED_IN", [paper.id])
    boards, found = graph.nodes(Benchmark, {row.benchmark.id for row in rows}), Scores()
    scales = scales_of(graph, boards.values(), [paper.id])
    others = {(scale.board.id, scale.metric.name): scale for scale in scales}
    for _, board in sorted(boards.items()):
        for metric in (metric for metric in board.metrics if not is_setting(metric.name)):
            credited = [
                PlacedRow(
                    method=row.method and row.method.name,
                    value=score.value,
                    own=_is_papers_own(paper, board, row, score.value),
                    origin=None,
                    raw=score.raw,
                    line=row.position,
                )
                for row in rows
                if row.benchmark.id == board.id and row.stated_origin in (None, paper.id)
                if (score := row.score(metric.name)) and score.value is not None
            ]
            scale = others.get((board.id, metric.name)) or Scale(board, metric, [])
            if not credited:
                continue
            own = [row for row in credited if row.own]
            if (best := _best(scale, [row.value for row in credited])) in {r.value for r in own}:
                found.placed.append(_placed(scale, own, reason="its own rows on the board"))
                found.claims.append(Claim(scale, best))
            else:
                found.unconfirmed.add(board.id)
    found.unconfirmed -= {claim.scale.board.id for claim in found.claims}
    return found


def _is_papers_own(paper: PaperDetails, board: Benchmark, row: Result, value: float) -> bool:
    """Whether the paper is both the row's reporter and origin, or its abstract has the score.

    A model zoo's rows are the zoo's own runs, whatever paper it names.
    """
    if row.stated_origin == paper.id and not row.home:
        return True
    abstract = paper.abstract or ""
    has_score = value in map(float, _DECIMAL.findall(abstract))
    return has_score and is_spelled_in(name_of(board.dataset), text_of(abstract))


def candidates(
    graph: Reader,
    paper: Manuscript,
    cited: References,
    own: Collection[str],
    named: Sequence[Benchmark],
) -> placing.Field:
    whole = [
        s for grid in paper.tables for way in ways_of(grid) for s in series_in(grid, by_row=way)
    ]
    whole = [one for one in whole if not is_setting(one.lowest_heading)]
    series = [part for one in whole for part in (one, *one.blocks())]
    if len(series) > limits.SERIES:
        raise InvalidInputError(
            f"The paper's tables have {len(series):,} rows and columns of scores, and a review "
            f"takes at most {limits.SERIES:,}. Leave out its appendix."
        )
    boards = [*likely_boards(graph, paper, cited.ids), *named] if series else []
    entries = {entry for one in whole for entry in one.entries}
    origins = {entry: frozenset(paper.id for paper in cited.origins(entry)) for entry in entries}
    scales = scales_of(graph, boards, own)
    date = ids.arxiv_month(paper.paper.ids) or "9999"
    known = placing.Setting(scales, kinship(graph, paper, scales), {b.id for b in named}, date)
    return placing.candidates(paper, series, origins, known, graph.deadline)


def table_scores(paper: Manuscript, cited: References, options: placing.Field) -> Scores:
    weighed, found = placing.weighed(options), Scores()
    ours = cache(partial(_own_entries, names=own_names(paper), cited=cited))
    for grid in paper.tables:
        columns = sorted(choosing.place(grid, weighed), key=lambda column: column.series.place)
        found.columns += columns
        found.unplaced += _unplaced(grid, weighed, columns)
    compared = _compared([column for column in found.columns if ours(column)], cited)
    for column in found.columns:
        series = column.series
        rows = [_row(column, entry, entry in ours(column), cited) for entry in series.entries]
        placed = _placed(column.scale, rows, _reason(column), series.grid.name)
        placed.column = f"{series.block} {series.heading}".strip()
        placed.compared = column.scale in compared
        found.placed.append(placed)
    # A rival must also beat the paper's scores that only possibly belong on the board.
    possible = [*found.columns, *choosing.possible(weighed, found.columns)]

    def claim(scale: Scale, columns: list[Candidate]) -> Claim:
        scores = [
            (column.conversion(entry.value), column.conversion.margin(entry))
            for column in columns
            if column.scale is scale or column.scale.is_twin_of(scale)
            for entry in ours(column)
        ]
        return Claim(scale, *_best(scale, scores))

    found.claims += [claim(scale, possible) for scale in compared]
    found.placed_claims += [claim(scale, found.columns) for scale in compared]
    return found


def _compared(columns: list[Candidate], cited: References) -> list[Scale]:
    """Skip ablation tables, if another table compares the paper with others on that dataset."""

    def dataset(column: Candidate) -> tuple[str, ...]:
        return name_of(column.scale.board.dataset).core[:1]

    contests = [c for c in columns if c.confirmed or any(map(cited.keys_of, c.series.entries))]
    contested = set(map(dataset, contests))
    kept = (c.scale for c in columns if c in contests or dataset(c) not in contested)
    return list(dict.fromkeys(kept))


def _own_entries(column: Candidate, names: set[str], cited: References) -> set[Entry]:
    def is_others(entry: Entry) -> bool:
        is_on_board = (
            column.scale.near(column.conversion(entry.value), 1e-9)
            and column.agreeing > 1
            and len(column.scale.values) < 100
        )
        return bool(cited.keys_of(entry) or is_on_board)

    return own_entries(column.series.entries, names, is_others)


def _best(scale: Scale, values: list[_Score]) -> _Score:
    return (min if scale.metric.direction == "lower" else max)(values)


def _row(column: Candidate, entry: Entry, is_own: bool, cited: References) -> PlacedRow:
    return PlacedRow(
        method=entry.label or None,
        value=column.conversion(entry.value),
        own=is_own,
        origin=None if is_own else cited.origin(entry),
        raw=entry.raw,
        setting=entry.block or None,
        line=entry.line,
    )


def _placed(scale: Scale, rows: list[PlacedRow], reason: str, table: str | None = None) -> Placed:
    board = scale.board
    return Placed(
        benchmark=board.ref(), metric=scale.metric.name, table=table, rows=rows,
        reason=reason, task=board.task, dataset=board.dataset,
    )  # fmt: skip


def _reason(column: Candidate) -> str:
    said, way = column.features, column.conversion

    def named(what: str) -> str | None:
        where = next((p for p in _WHERE if said.get(f"{what} in {p}", 0) > 0.4), None)
        return where and f"{_WHERE[where]} names the {what}"

    parts = (
        said.get("named") and "you named the board",
        column.agreeing and f"the board has {column.agreeing} of its values",
        named("dataset"),
        named("metric"),
        way.whole and f"taken from {way.whole:g}",
        way.factor != 1 and f"scaled by {way.factor:g}",
    )
    return "; ".join(part for part in parts if isinstance(part, str)) or "its values fit the board"


def _unplaced(grid: Grid, weighed: choosing.Weighed, placed: list[Candidate]) -> Iterator[Unplaced]:
    is_row = any(column.series.is_row for column in placed)
    done = {column.series.place for column in placed}
    whole = (s for s in weighed if s.grid is grid and s.is_row == is_row and not s.block)
    if left := [series for series in whole if series.place not in done]:
        options = [option for series in left for option in weighed[series][:1]]
        best = max(options, key=lambda option: option.chance, default=None)
        board = (
            best.candidate.scale.board.ref() if best and best.chance > choosing.LIKELY / 2 else None
        )
        yield Unplaced(
            table=grid.name,
            caption=shorten(grid.caption, 200),
            columns=[series.heading for series in left],
            reason="no board fits well enough" if board else "no loaded board fits",
            likeliest=board,
        )
