"""Compares methods side by side on several boards."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers.answer import Advice, Page, PaperRef, Window
from citewalk.graph.answers.options import SHORT_LIMIT, About, Inferred, Limit, Offset, several
from citewalk.graph.errors import Candidate, InvalidInputError, NotFoundError
from citewalk.graph.model.nodes import RUNS, Metric, Result
from citewalk.graph.model.protocols import Protocol, in_order
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.text import count, loose, shorten
from citewalk.graph.names.naming import find_result
from citewalk.graph.questions.boards.printing import Digits, Labels, Named, Printing, printing
from citewalk.graph.questions.boards.score_columns import (
    Column,
    Scaling,
    columns_of,
    labels_of,
    on_missing,
    own_results,
    usual_metrics,
)
from citewalk.graph.questions.boards.selection import (
    HasCode,
    Include,
    Kept,
    Like,
    PerPaper,
    Selection,
    Since,
    Until,
    Where,
    Without,
    from_files,
    named_among,
    on_unscored,
)
from citewalk.graph.questions.boards.standings import (
    Standings,
    methods_of,
    metric_called,
    side_by_side,
)
from citewalk.graph.questions.boards.twin_boards import on_splits
from citewalk.graph.resolve.metrics import Ranking
from citewalk.graph.stores.reader import Reader

_RUN = re.compile(rf"(?i)(?:random.)?seed|fold|trial|repeat|(?:run|save).?(?:name|id)?|name|{RUNS}")
"""Settings that identify a run. They differ between boards, so rows are not matched on them."""


class Compared(Model):
    method: str | None
    label: str = Field(description="The method's name, or else a short name for the paper.")
    paper: PaperRef | None
    config: dict[str, Setting] = Field(description="Settings that differ within the method.")
    values: list[float | None] = Field(description="One for each column.")
    cells: list[str | None] = Field(description="The values as text, on the board's scale.")
    results: list[str | None] = Field(description="For each column, the id of the result.")
    runs: list[int | None] = Field(description="For each column, how many runs were averaged.")
    papers: list[PaperRef] = Field(description="The papers that report these results.")
    by_paper: bool = Field(
        description="Whether its cells are only known to be of one paper, and not of one model."
    )
    inferred: bool = Field(description="Whether `by_paper` holds, or a merge or origin is a guess.")
    protocol: list[Protocol] = Field(description="Those that any of its results states.")
    is_own: bool = Field(description="Whether it is one of your runs among other people's.")


class Comparison(Page[Compared]):
    """Methods, the best first. On each board a method earns the share of rows it is not behind."""

    columns: list[Column]
    filters: list[str]
    exempt: list[str] = Field(description="The results shown though they fail a filter.")
    scaling: Scaling
    printing: Printing

    def _value_names(self) -> list[str]:
        return [f"{column.benchmark.name}: {column.metric}" for column in self.columns]


@dataclass(eq=False)
class _Line:
    """One method, with a result on each board."""

    paper: str | None
    config: dict[str, Setting] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    passes_over: bool = False
    """Whether the paper has other scores on a board, with the same settings as the chosen one."""

    @property
    def ids(self) -> set[str]:
        return {result.id for result in self.results.values()}

    def worth(self, shares: dict[str, float]) -> float:
        return sum(shares[result.id] for result in self.results.values())

    @property
    def lead(self) -> Result:
        return max(self.results.values(), key=lambda result: bool(result.method))

    @property
    def is_guessed(self) -> bool:
        results = self.results.values()
        named = {name for r in results for name in (r.stated_origin, r.paper and r.paper.paper)}
        return self.paper not in (None, *named) or any(r.guess for r in results)

    @property
    def is_by_paper(self) -> bool:
        is_matched = len(self.results) > 1 and not all(r.method for r in self.results.values())
        return is_matched or self.passes_over


def compare(
    graph: Reader,
    *benchmarks: Annotated[str, About("The boards, each by its id or name.", alias="benchmark")],
    method: Annotated[
        str | Sequence[str], About("Only the rows of this method, paper or file. Repeatable.")
    ] = (),
    include: Include = (),
    metric: Annotated[
        str | Sequence[str], About("Show this metric, on the boards that have it. Repeatable.")
    ] = (),
    where: Where = (),
    since: Since = None,
    until: Until = None,
    has_code: HasCode = False,
    per_paper: PerPaper = None,
    like: Like = None,
    without: Without = (),
    row: Annotated[
        str | Sequence[str], About("Only the row that has the result with this id. Repeatable.")
    ] = (),
    label: Labels = (),
    digits: Digits = None,
    inferred: Inferred = True,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Comparison:
    """Compare the best methods, or those that you name, on several boards."""
    if not 0 < len(benchmarks) <= limits.SEEDS:
        raise InvalidInputError(f"Name from 1 to {limits.SEEDS} boards to compare.")
    window = Window(limit, offset)
    selection = Selection.of(where, since, until, has_code, per_paper)
    tables = side_by_side(graph, benchmarks)
    selection.check(tables)
    metrics = _metrics(tables, several(metric))
    tables = [table.by(next(iter(metrics[table.board.id]), None)) for table in tables]
    tables = tables if inferred else [table.unguessed() for table in tables]
    everything = [result for table in tables for result in table.results]
    only, included = (named_among(graph, everything, names) for names in (method, include))

    selection = selection.by_protocol(graph, everything, like, without)
    files = from_files(everything, [*several(method), *several(include)])
    users = {name for table in tables for name in own_results(table, files)}

    columns, kept, notes = list[Column](), list[Result](), list[Advice]()
    shares, leaders = dict[str, float](), set[str]()
    outcomes, named = list[Kept](), only | included
    for table in tables:
        columns += (own := columns_of(table.board, metrics[table.board.id]))
        rows = [r for r in table.results if _has_score(r, own) and (not only or r.id in named)]
        outcomes.append(chosen := selection.apply(graph, table, rows))
        wanted = included.union(result.id for result in chosen.results)
        kept += (rows := [result for result in rows if result.id in wanted])
        leaders.update([result.id for result in rows if result.id not in included][:1])
        shares |= _shares(table, rows)
        notes += _on_board(
            table, [*chosen.advice, *on_unscored(table, named), *on_splits(graph, table.board)]
        )

    lines = list(_lines(graph, kept, inferred))
    if ticked := {find_result(graph, name)[0].id for name in several(row)}:
        lines = [line for line in lines if ticked & line.ids]
    # Put each board's leader on the first page, or a weaker row would look like the leader.
    lines.sort(key=lambda line: (leaders.isdisjoint(line.ids), -line.worth(shares)))
    shown = window.cut(lines) + [line for line in lines[window.end :] if included & line.ids]
    shown.sort(key=lambda line: -line.worth(shares))
    cells = [result for line in shown for result in line.results.values()]
    passing = {result.id for outcome in outcomes for result in outcome.results}
    items = _items(graph, shown, columns, users)
    printed = [
        Named(i.label, i.config, i.paper, i.results, i.is_own, bool(line.lead.name_reason))
        for i, line in zip(items, shown, strict=True)
    ]
    answer = Comparison(
        **window.of(len(lines)),
        items=items,
        printing=printing(printed, columns, label, digits),
        columns=columns,
        filters=selection.in_words(*outcomes),
        exempt=[result.id for result in cells if result.id not in passing],
        scaling=Scaling.of(cells, columns),
        taken_for=[table.taken for table in tables],
        advice=notes,
    )
    answer.advise(_on_lines(shown, len(tables)))
    answer.advise(on_missing(cells, labels_of(graph, cells)))
    return answer


def _metrics(tables: list[Standings], names: list[str]) -> dict[str, list[Metric]]:
    """For each board, pick the named metrics that it has, or else its main metric."""
    for name in names:
        if not any(metric_called(table.board, name) for table in tables):
            known = [
                Candidate("metric", m.name, t.board.name) for t in tables for m in t.board.metrics
            ]
            raise NotFoundError(f"None of these boards has a metric “{shorten(name)}”.", known)
    found = {
        t.board.id: [m for name in names if (m := metric_called(t.board, name))] for t in tables
    }
    if len(tables) == 1 and not names:
        return {tables[0].board.id: usual_metrics(tables[0].board)}
    return {t.board.id: found[t.board.id] or t.board.metrics[:1] for t in tables}


def _has_score(result: Result, columns: list[Column]) -> bool:
    scores = filter(None, (result.score(column.metric) for column in columns))
    return any(score.value is not None or score.off_scale for score in scores)


def _shares(table: Standings, results: list[Result]) -> dict[str, float]:
    values = {result.id: table.value(result) for result in results}
    if not table.metric:
        return {}
    ranking = Ranking(table.metric, [value for value in values.values() if value is not None])
    # Adding one keeps a board's only row from counting as a full lead.
    behind = len(ranking.values) + 1
    return {name: 1 - (ranking.rank(value) or behind) / behind for name, value in values.items()}


def _lines(graph: Reader, results: list[Result], inferred: bool) -> Iterator[_Line]:
    """Results with one name are one method if they have the same origin, or else the same paper."""
    origins = {
        r: m.origin and m.origin.followed(inferred) for r, m in methods_of(graph, results).items()
    }
    families: defaultdict[tuple[str, str | None], list[Result]] = defaultdict(list)
    for result in results:
        paper = origins.get(result.id) or (result.paper and result.paper.followed(inferred))
        name = loose(result.method.name) if result.method else ""
        families[name or ("" if paper and inferred else result.id), paper].append(result)
    named: defaultdict[str | None, list[_Line]] = defaultdict(list)
    for (name, paper), family in families.items():
        named[paper] += _variants(family, paper) if name else ()
    for (name, paper), family in families.items():
        if not name:
            line = _Line(paper, results={r.benchmark.id: r for r in reversed(family)})
            if len(named[paper]) == 1:
                line.passes_over = named[paper][0].passes_over
                line.results |= named[paper].pop().results
            yield line
    yield from (line for lines in named.values() for line in lines)


def _variants(family: list[Result], paper: str | None) -> list[_Line]:
    """Split a method into lines by the settings in which its results on one board differ."""
    values = defaultdict(set)
    names = dict.fromkeys(
        name for result in family for name in result.config if not _RUN.fullmatch(name)
    )
    for result in family:
        for name in names:
            values[result.benchmark.id, name].add(result.config.get(name))
    telling = dict.fromkeys(name for (_, name), found in values.items() if len(found) > 1)
    alike = defaultdict(list)
    for result in family:
        alike[repr(_settings(result, telling)), *result.protocol].append(result)
    return [line for rows in alike.values() for line in _matched(rows, paper, telling)]


def _matched(results: list[Result], paper: str | None, telling: Iterable[str]) -> Iterator[_Line]:
    """Put results that no setting tells apart on one line.

    If a board has several, a paper's best is taken and marked. A user's own runs get a line each.
    """
    on_board = defaultdict(list)
    for result in results:
        on_board[result.benchmark.id].append(result)
    line = _Line(paper, _settings(results[0], telling))
    for board, (best, *others) in on_board.items():
        if others and not best.paper:
            for run in (best, *others):
                pair = (best.config, others[0].config)
                differing = (n for n, v in run.config.items() if any(c.get(n) != v for c in pair))
                yield _Line(paper, line.config | _settings(run, differing), {board: run})
        else:
            line.results[board] = best
            line.passes_over |= any(_is_other_score(best, other) for other in others)
    yield from [line] if line.results else ()


def _is_other_score(result: Result, other: Result) -> bool:
    pairs = ((score, other.score(score.metric)) for score in result.scores)
    return any(theirs and ours.value != theirs.value for ours, theirs in pairs)


def _settings(result: Result, names: Iterable[str]) -> dict[str, Setting]:
    return {name: result.config[name] for name in names if result.config.get(name) is not None}


def _items(
    graph: Reader, lines: list[_Line], columns: list[Column], own: set[str]
) -> list[Compared]:
    reporting = {
        line: dict.fromkeys(r.paper.paper for r in line.results.values() if r.paper)
        for line in lines
    }
    papers = graph.papers(
        {paper for line in lines for paper in (line.paper, *reporting[line]) if paper}
    )
    labels = labels_of(graph, [line.lead for line in lines])

    def item(line: _Line) -> Compared:
        results = [line.results.get(column.benchmark.id) for column in columns]
        cells = [c.cell(r) if r else (None, None) for c, r in zip(columns, results, strict=True)]
        return Compared(
            method=line.lead.method and line.lead.method.name,
            label=labels[line.lead.id],
            paper=PaperRef.of(papers[line.paper]) if line.paper else None,
            config=line.config,
            values=[value for value, _ in cells],
            cells=[raw for _, raw in cells],
            results=[result and result.id for result in results],
            runs=[result and result.runs for result in results],
            papers=[PaperRef.of(papers[paper]) for paper in reporting[line]],
            by_paper=line.is_by_paper,
            inferred=line.is_by_paper or line.is_guessed,
            protocol=list(in_order({p for r in line.results.values() for p in r.protocol})),
            is_own=not own.isdisjoint(line.ids),
        )

    return list(map(item, lines))


def _on_board(table: Standings, on_selection: list[Advice]) -> Iterator[Advice]:
    relevant = ("direction-unknown", "metric-warning", "board-partial")
    said = [piece for piece in on_selection if piece.code != "ranks-filtered"]
    said += [piece for piece in table.caveats() if piece.code in relevant]
    for piece in said:
        yield piece.model_copy(update={"finding": f"{table.board.name}: {piece.finding}"})


def _on_lines(lines: list[_Line], boards: int) -> Iterator[Advice]:
    if by_paper := sum(line.is_by_paper for line in lines):
        finding = (
            f"{count(by_paper, 'row (*) has', 'rows (*) have')} scores that are only known to be "
            "of one paper. They may come from different models."
        )
        yield Advice.of("matched-by-paper", finding)
    if lines and boards > 1 and all(len(line.results) == 1 for line in lines):
        yield Advice.of("no-overlap", "No method shown has a result on more than one board.")
