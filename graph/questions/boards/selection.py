"""Filters a board's results to choose baselines, and explains what was left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Annotated

from rapidfuzz import fuzz

from citewalk.graph import limits
from citewalk.graph.answers.advice import join_metrics
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.answers.options import About, chosen, several
from citewalk.graph.errors import AmbiguousError, Candidate, InvalidInputError, NotFoundError
from citewalk.graph.model.measures import quantity
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.protocols import PROTOCOLS, Protocol
from citewalk.graph.model.text import count, loose, shorten
from citewalk.graph.names.board_names import metric_meant
from citewalk.graph.names.naming import checked, checked_date, find_paper
from citewalk.graph.questions.boards.best_so_far import is_before
from citewalk.graph.questions.boards.conditions import Condition, all_stated, stated_as
from citewalk.graph.questions.boards.score_columns import labels_of
from citewalk.graph.questions.boards.standings import Standings
from citewalk.graph.stores.reader import Reader

Where = Annotated[
    str | Sequence[str],
    About("A condition on a setting or score: Shots=5, Data!=JFT, Params<30M. Repeatable."),
]
WITH_CODE = "with a known link to code"
Since = Annotated[str | None, About("Only results from this year, month or day on.")]
Until = Annotated[str | None, About("Only results up to the end of this year, month or day.")]
HasCode = Annotated[bool, About("Only results with a link to code, their own or their paper's.")]
PerPaper = Annotated[
    int | None, About("Keep at most this many results per paper.", (1, limits.ITEMS))
]
Include = Annotated[
    str | Sequence[str], About("Always show the rows of this method, paper or file. Repeatable.")
]
Like = Annotated[
    str | None, About("Only rows with the protocol of this row: its id, method, paper or file.")
]
Without = Annotated[
    str | Sequence[str],
    About(f"Leave out rows that state this protocol: {', '.join(PROTOCOLS)}. Repeatable."),
]
_LISTED, _SUSPECTS = 20, 5
_UNDATED, _VAGUE = "undated", "vague"
_PART_OF_A_PROTOCOL = ("split", "shots")


@dataclass
class Kept:
    results: list[Result]
    advice: list[Advice] = field(default_factory=list)
    unjudged: Counter[Condition | str] = field(default_factory=Counter)
    """For each filter, how many rows it could not judge."""
    marked: Counter[Condition] = field(default_factory=Counter)
    """For each condition with `!=`, how many rows it left out."""


@dataclass(frozen=True)
class Selection:
    conditions: Sequence[Condition] = ()
    since: str | None = None
    until: str | None = None
    has_code: bool = False
    per_paper: int | None = None
    without: Sequence[Protocol] = ()
    like: Result | None = None

    @classmethod
    def of(
        cls, where: Where, since: Since, until: Until, has_code: HasCode, per_paper: PerPaper
    ) -> "Selection":
        since, until = checked_date(since), checked_date(until)
        if since and until and is_before(until, since):
            raise InvalidInputError(f"The start date, {since}, is after the end date, {until}.")
        return cls(list(map(Condition.read, several(where))), since, until, has_code, per_paper)

    def by_protocol(
        self, graph: Reader, results: Sequence[Result], like: Like, without: Without
    ) -> "Selection":
        meant = _called(graph, results, checked(like).removeprefix("result:")) if like else []
        if len({tuple(result.protocol) for result in meant}) > 1:
            raise AmbiguousError(
                f"“{shorten(like or '')}” could mean rows of several protocols. Use one of these.",
                [
                    Candidate(
                        "result", r.id, f"{r.name} ({', '.join(r.protocol) or 'none stated'})"
                    )
                    for r in meant[:_LISTED]
                ],
            )
        left_out = chosen("without", without, PROTOCOLS)
        return replace(self, without=left_out, like=next(iter(meant), None))

    def check(self, tables: Sequence[Standings]) -> None:
        """Reject a condition on a name that no row has, which is probably a typo."""
        rows = (row for table in tables for row in table.results) if self.conditions else ()
        names = {n for row in rows for n in (*row.config, *(s.metric for s in row.scores))}
        known = set(map(quantity, names))
        for name in (c.name for c in self.conditions if quantity(c.name) not in known):
            closest = sorted(names, key=lambda other: (-fuzz.WRatio(name, other), other))
            rest = f" and {len(closest) - _LISTED:,} more" if closest[_LISTED:] else ""
            raise InvalidInputError(
                f"No row of {' or '.join(table.board.name for table in tables)} states "
                f"“{shorten(name)}”, so nothing can be filtered by it. "
                f"The rows state: {', '.join(closest[:_LISTED]) or 'nothing'}{rest}."
            )

    def in_words(self, *outcomes: Kept) -> list[str]:
        """Describe the filters and the rows they cannot judge, in phrases that follow "Results"."""
        unjudged = sum((kept.unjudged for kept in outcomes), Counter[Condition | str]())
        marked = sum((kept.marked for kept in outcomes), Counter[Condition]())
        said = list(self._on_protocols())
        for condition in self.conditions:
            silent = unjudged[condition]
            if condition.sign != "!=":
                said += [f"with {condition}" + _remark(silent, "leaving out {} not stating it")]
                continue
            phrase = "leaving out rows marked" if marked[condition] else "of which none is marked"
            said += [f"{phrase} {condition.mark}" + _remark(silent, "keeping {} not stating it")]
        if self.since or self.until:
            ends = (self.since and f"since {self.since}", self.until and f"until {self.until}")
            said.append(
                " and ".join(filter(None, ends))
                + _remark(unjudged[_UNDATED], "leaving out {} with no date")
                + _remark(unjudged[_VAGUE], "keeping {} dated too roughly to tell")
            )
        said += [WITH_CODE] if self.has_code else []
        return said + ([f"limited to {self.per_paper} per paper"] if self.per_paper else [])

    def _on_protocols(self) -> Iterator[str]:
        if self.like:
            stated = " and ".join(self.like.protocol)
            yield f"that state {stated}" if stated else "that state no special protocol"
        if self.without:
            yield f"that do not state {' or '.join(self.without)}"

    def apply(self, graph: Reader, table: Standings, results: list[Result]) -> Kept:
        """The results must come best first, and keep that order."""
        kept = Kept(results)
        if self.like or self.without:
            self._keep_alike(graph, kept)
        for condition in self.conditions:
            _keep_where(kept, table, condition)
        if self.since or self.until:
            self._keep_dated(graph, kept)
        if self.has_code:
            _keep_with_code(graph, kept, table)
        if self.per_paper:
            kept.results = list(_best_of_each_paper(kept.results, self.per_paper))
        filters = self.in_words(kept)
        if filters and kept.results:
            share = f"{len(kept.results):,} of {count(table.board.results, 'result')}"
            finding = f"The filters keep {share}, and ranks count only those."
            kept.advice.insert(0, Advice.of("ranks-filtered", finding))
        elif filters and not any(a.code in ("no-match", "no-code") for a in kept.advice):
            finding = f"There are no results {', '.join(filters)}."
            kept.advice.append(Advice.of("no-match", finding))
        return kept

    def _keep_alike(self, graph: Reader, kept: Kept) -> None:
        before = kept.results
        like, silent = self.like, [result for result in kept.results if not result.protocol]
        kept.results = [
            result
            for result in kept.results
            if set(self.without).isdisjoint(result.protocol)
            and (not like or _is_like(result, like))
        ]
        is_left_out = like and like.protocol
        number = len(silent) if is_left_out else sum(not r.protocol for r in kept.results)
        if number:
            finding = (
                f"The filter {'leaves out' if is_left_out else 'keeps'} {count(number, 'result')} "
                "with no protocol stated. Such a result may still have one."
            )
            kept.advice.append(Advice.of("not-stated", finding))
        kept.advice += _on_suspects(graph, before, kept.results)

    def _keep_dated(self, graph: Reader, kept: Kept) -> None:
        """A result with no date of its own takes its paper's date."""
        papers = graph.papers({result.paper.paper for result in kept.results if result.paper})
        dated = [
            (result, date)
            for result in kept.results
            if (date := result.date or (result.paper and papers[result.paper.paper].appeared))
        ]
        kept.unjudged[_UNDATED] = len(kept.results) - len(dated)
        _leave_out(kept, kept.unjudged[_UNDATED], "a date")
        ends = self.since or "", self.until or ""
        dated = [
            (r, d) for r, d in dated if not is_before(d, ends[0]) and not is_before(ends[1], d)
        ]
        kept.results = [result for result, _ in dated]
        kept.unjudged[_VAGUE] = sum(
            any(end != date and end.startswith(date) for end in ends) for _, date in dated
        )


def _on_suspects(graph: Reader, before: list[Result], kept: list[Result]) -> Iterator[Advice]:
    """Name the silent rows that beat a row of their own paper which the filter left out."""
    passing, behind, suspects = {result.id for result in kept}, dict[str, str](), []
    for result in reversed(before):
        paper = result.paper.paper if result.paper else ""
        if paper and result.protocol and result.id not in passing:
            behind[paper] = " and ".join(result.protocol)
        elif paper in behind and result.id in passing and not result.protocol:
            suspects.append((result, behind[paper]))
    if suspects := [s for s in suspects[::-1] if "shot" not in s[1]][:_SUSPECTS]:
        labels = labels_of(graph, [result for result, _ in suspects])
        listed = "; ".join(
            f"{labels[r.id]} {r.scores[0].raw} ({p})" for r, p in suspects if r.scores
        )
        finding = f"These rows state nothing, but a weaker row of their paper does: {listed}."
        yield Advice.of("perhaps-unlike", finding)


def _is_like(result: Result, other: Result) -> bool:
    pairs = ((stated_as(result, name), stated_as(other, name)) for name in _PART_OF_A_PROTOCOL)
    return result.protocol == other.protocol and all(
        loose(a.raw) == loose(b.raw) for a, b in pairs if a and b
    )


def _remark(rows: int, template: str) -> str:
    return f" ({template.format(count(rows, 'row'))})" if rows else ""


def _keep_where(kept: Kept, table: Standings, condition: Condition) -> None:
    verdicts = [(result, condition.holds(result)) for result in kept.results]
    kept.unjudged[condition] = silent = sum(holds is None for _, holds in verdicts)
    if condition.sign == "!=":
        kept.results = [result for result, holds in verdicts if holds is not False]
        kept.marked[condition] = len(verdicts) - len(kept.results)
        if silent:
            finding = f"The filter keeps {count(silent, 'result')} with no {condition.name} stated."
            kept.advice.append(Advice.of("not-stated", finding))
        return
    kept.results = [result for result, holds in verdicts if holds]
    if not any(map(condition.holds, table.results)):
        kept.advice.append(_on_no_match(table, condition))
        return
    _leave_out(kept, silent, ("a number for " if condition.is_comparison else "") + condition.name)
    said = filter(None, (stated_as(result, condition.name) for result in kept.results))
    if bare := next((stated for stated in said if stated.is_in_millions), None):
        finding = f"{bare.name} values with no unit, such as {bare.raw}, are read in millions."
        kept.advice.append(Advice.of("scale-assumed", finding))


def _on_no_match(table: Standings, condition: Condition) -> Advice:
    stated = [said for result in table.results for said in all_stated(result)]
    own = {said for said in stated if quantity(said.name) == quantity(condition.name)}
    values = [f"{name}={raw}" for name, raw, _ in sorted(own, key=lambda s: (s.amount or 0, s[:2]))]
    if condition.is_comparison and values[2:]:
        finding = f"No result matches. The values range from {values[0]} to {values[-1]}."
        return Advice.of("no-match", finding)
    known = values or sorted({said.name for said in stated})
    listed = ", ".join(known[:_LISTED]) + (" and more" if known[_LISTED:] else "")
    finding = f"No result matches. This board's rows state: {listed or 'nothing'}."
    return Advice.of("no-match", finding)


def _keep_with_code(graph: Reader, kept: Kept, table: Standings) -> None:
    papers = graph.details({result.paper.paper for result in table.results if result.paper})

    def has_code(r: Result) -> bool:
        return bool(r.repositories or (r.paper and papers[r.paper.paper].repositories))

    kept.results = list(filter(has_code, kept.results))
    if not any(map(has_code, table.results)):
        finding = f"No code link is loaded for {table.board.name}, though code may exist."
        kept.advice.append(Advice.of("no-code", finding, Action.of("get")))


def _best_of_each_paper(results: list[Result], most: int) -> Iterator[Result]:
    seen: Counter[str] = Counter()
    for result in results:
        seen[paper := result.paper.paper if result.paper else result.id] += 1
        if seen[paper] <= most:
            yield result


def _leave_out(kept: Kept, number: int, wanted: str) -> None:
    if number:
        finding = f"The filter leaves out {count(number, 'result')} without {wanted}."
        kept.advice.append(Advice.of("not-stated", finding))


def on_unscored(table: Standings, named: set[str]) -> Iterator[Advice]:
    """Warn about rows that the user named but that lack the ranking metric."""
    unscored = [r for r in table.results if r.id in named and r.scores and not table.score(r)]
    if unscored and table.metric:
        own = [score.metric for score in unscored[0].scores]
        rows = count(len(unscored), "row that you named has", "rows that you named have")
        finding = f"{rows} no {table.metric.name}, only {', '.join(own[:3])}."
        pairs = ((metric_meant(name, own, [table.metric.name]), name) for name in own)
        known, new = next((pair for pair in pairs if pair[0]), (None, ""))
        yield join_metrics("not-scored", finding, table.board.id, known, new)


def named_among(graph: Reader, results: Sequence[Result], names: str | Sequence[str]) -> set[str]:
    """Find the ids of the results that each name means: a method or its family, file or paper."""
    return {r.id for name in several(names) for r in _called(graph, results, checked(name))}


def from_files(results: Sequence[Result], names: str | Sequence[str]) -> set[str]:
    """The ids of the results whose file is one of the names."""
    return {r.id for r in results if set(several(names)).intersection(map(_file_name, r.sources))}


def _file_name(source: str) -> str:
    return PurePath(source.partition("?")[0]).name


def _called(graph: Reader, results: Sequence[Result], name: str) -> list[Result]:
    key = loose(name)
    methods = [(loose(result.method.name), result) for result in results if result.method]
    by_name = [result for method, result in methods if method == key]
    by_source = (r for r in results if name in (r.id, *r.former_ids, *map(_file_name, r.sources)))
    by_family = (result for method, result in methods if key and method.startswith(key))
    if found := by_name or list(by_source):
        return found
    if found := list(by_family):
        papers = {result.paper.paper for result in found if result.paper}
        nameless = [r for r in results if not r.method and r.paper and r.paper.paper in papers]
        labels = labels_of(graph, nameless)
        return found + [result for result in nameless if loose(labels[result.id]) == key]
    near = {r.method.name for method, r in methods if r.method and key[:4] in method}
    failure = NotFoundError(
        f"No result here has the method, paper or file “{shorten(name)}”.",
        [Candidate("method", other, "") for other in sorted(near)[:_LISTED]],
    )
    try:
        paper = find_paper(graph, name)[0].id
    except NotFoundError:
        raise failure from None
    if not (found := [r for r in results if r.paper and r.paper.paper == paper]):
        raise failure
    return found
