"""Places a paper's scores on boards, from its tables or from its rows in the store."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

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
from citewalk.graph.model.text import short_names, shorten, squash
from citewalk.graph.questions.review import candidates as placing
from citewalk.graph.questions.review import choosing
from citewalk.graph.questions.review.claims import Claim
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.ownership import own_entries, own_names
from citewalk.graph.questions.review.references import References
from citewalk.graph.questions.review.scales import (
    Scale,
    dataset_names_in,
    kinship,
    likely_boards,
    scales_of,
    titles_on,
)
from citewalk.graph.questions.review.weighing import Weighed, weighed
from citewalk.graph.stores.reader import Reader

_POSSIBLE = 0.15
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
    columns: list[Candidate] = field(default_factory=list)
    possible: list[Candidate] = field(default_factory=list)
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
                row = next(r for r in rows if (s := r.score(metric.name)) and s.value == best)
                found.claims.append(Claim.of_row(scale, best, row))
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
) -> tuple[placing.Field, list[Scale]]:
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
    every = graph.search("benchmark", [], limits.ITEMS)[1] if series else []
    boards = [*likely_boards(graph, every, paper, cited.ids), *named] if series else []
    scales = scales_of(graph, boards, own)
    titles, called = titles_on(graph, scales), defaultdict(set)
    for name, title in titles.items():
        for short in short_names(title):
            called[squash(short)].add(name)
    origins = {
        entry: frozenset(paper.id for paper in cited.origins(entry))
        or frozenset(called.get(squash(entry.head.partition("(")[0]), ()))
        for one in whole
        for entry in one.entries
    }
    date = ids.arxiv_month(paper.paper.ids) or "9999"
    known = placing.Setting(
        scales, kinship(paper, scales, titles), {b.id for b in named}, date, dataset_names_in(every)
    )
    costs = [scale for scale in scales if scale.is_cost]
    return placing.candidates(paper, series, origins, known, graph.deadline), costs


def table_scores(
    paper: Manuscript, cited: References, options: placing.Field, costs: list[Scale]
) -> Scores:
    chances, found = weighed(options), Scores()
    ours = cache(partial(_own_entries, names=own_names(paper), cited=cited))
    for grid in paper.tables:
        columns = [column for column, _ in choosing.place(grid, chances, costs)]
        found.columns += sorted(columns, key=lambda column: column.series.place)
        found.unplaced += _unplaced(grid, chances, columns)
    scored = [column for column in found.columns if not column.scale.is_cost]
    sure = _compared([column for column in scored if ours(column) and _is_sure(column)], cited)
    for column in found.columns:
        series = column.series
        rows = [_row(column, entry, entry in ours(column), cited) for entry in series.entries]
        placed = _placed(column.scale, rows, _reason(column), series.grid.name)
        placed.column = f"{series.block} {series.heading}".strip()
        placed.compared = column in sure
        found.placed.append(placed)
    likely = (c for listed in chances.values() for c, chance in listed if chance > _POSSIBLE)
    found.possible = [column for column in likely if not choosing.is_vetoed(column)]
    scales = {c.scale for listed in options.values() for c in listed}
    about = paper.paper.title or "", paper.paper.abstract or ""
    sizes = [column for column in found.columns if column.scale.is_cost]

    def best(columns: list[Candidate], on: Collection[Scale]) -> tuple[Candidate, Entry]:
        cells = [(c, e) for c in columns if c.scale in on for e in c.series.entries if e in ours(c)]
        pick = min if cells[0][0].scale.metric.direction == "lower" else max
        return pick(cells, key=lambda cell: cell[0].conversion(cell[1].value))

    for scale in dict.fromkeys(column.scale for column in sure):
        twins = sorted(filter(scale.is_twin_of, scales), key=lambda s: (s.board.id, s.metric.name))
        if not any(claim.scale in twins for claim in found.claims):
            claim = Claim.of_cell(*(cell := best(sure, {scale, *twins})), sizes, *about)
            column, entry = best([*scored, *found.possible], {scale, *twins})
            twins = [twin for twin in (scale, *twins) if twin is not claim.scale]
            table = next(c.series.grid for c in sure if c is claim.column)
            suite = {c.scale.board.id for c in scored if c.series.grid is table and c.series.is_row}
            others = *_in_other_blocks(*cell), *_in_abstract(scale, about[1])
            perhaps = _best(scale, [column.conversion(entry.value), *others])
            found.claims.append(claim._replace(twins=twins, perhaps=perhaps, suite=len(suite)))
    return found


def _in_other_blocks(column: Candidate, own: Entry) -> Iterator[float]:
    """The same method's scores in the whole column, of which one block may have been placed."""
    for whole in series_in(column.series.grid, by_row=column.series.is_row):
        if whole.place == column.series.place and own.head:
            same = (e for e in whole.entries if e.head.startswith(own.head) and not e.cites)
            yield from (column.conversion(entry.value) for entry in same)


def _in_abstract(scale: Scale, abstract: str) -> Iterator[float]:
    """The numbers in the board's range, from sentences that name its dataset."""
    for sentence in re.split(r"\. ", abstract):
        if is_spelled_in(name_of(scale.board.dataset), text_of(sentence)):
            numbers = map(float, _DECIMAL.findall(sentence))
            yield from (n for n in numbers if scale.values[0] <= n <= scale.values[-1])


def names_its_dataset(column: Candidate) -> bool:
    said = column.features
    places = (
        ("heading",)
        if said["heading names others"] or column.series.is_row
        else ("heading", "caption")
    )
    return any(said[f"dataset in {place}"] > 0.6 or said[f"{place} names it"] for place in places)


def _is_sure(column: Candidate) -> bool:
    """A comparison needs more than a likely placing: the table's own words, or its baselines."""
    said = column.features
    has_dataset = (names_its_dataset(column) and not said["dataset's words missing"]) or said[
        "named"
    ]
    has_metric = said["metrics"] == 1 or said["main metric"] or said["heading in metric"] > 0.25
    is_joined = column.confirmed > 1 or (column.confirmed and said["two agree"])
    return bool(is_joined or (has_metric and (has_dataset or column.confirmed)))


def _compared(columns: list[Candidate], cited: References) -> list[Candidate]:
    """Skip ablation tables, if another table compares the paper with others on that dataset."""

    def dataset(column: Candidate) -> tuple[str, ...]:
        return name_of(column.scale.board.dataset).core[:1]

    contests = [c for c in columns if c.confirmed or any(map(cited.keys_of, c.series.entries))]
    contested = set(map(dataset, contests))
    return [c for c in columns if c in contests or dataset(c) not in contested]


def _own_entries(column: Candidate, names: set[str], cited: References) -> set[Entry]:
    def is_others(entry: Entry) -> bool:
        is_on_board = (
            column.scale.near(column.conversion(entry.value), 1e-9)
            and column.agreeing > 1
            and len(column.scale.values) < 100
        )
        return bool(cited.keys_of(entry) or is_on_board)

    return own_entries(column.series.entries, names, is_others)


def _best(scale: Scale, values: list[float]) -> float:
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
    if column.scale.is_cost:
        return "the table's scores are on this board"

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


def _unplaced(grid: Grid, chances: Weighed, placed: list[Candidate]) -> Iterator[Unplaced]:
    is_row = any(column.series.is_row for column in placed)
    done = {column.series.place for column in placed}
    whole = (s for s in chances if s.grid is grid and s.is_row == is_row and not s.block)
    if left := [series for series in whole if series.place not in done]:
        options = [option for series in left for option in chances[series][:1]]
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
