"""Finds a board's scores in the loaded papers' tables, and what those tell of each result.

The search starts from a result, so a table never adds a row to a board. A cell of the result's own
paper gives its name, protocol and origin. A cell of another paper quotes it, or runs it anew.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from citewalk.graph.model import protocols
from citewalk.graph.model.dates import months_after
from citewalk.graph.model.measures import is_setting
from citewalk.graph.model.name_matching import name_of, share, split_in, text_of
from citewalk.graph.model.nodes import Benchmark, Beside, Rerun, Result, Score
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.reruns import plain_name
from citewalk.graph.model.scores import read_number, rounding_of
from citewalk.graph.model.text import loose
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.table_rows import Cell, Tables, value_key

_REMARK = re.compile(r"\([^()]*\)|\[[^][]*\]")
_TELLING_DIGITS, _BESIDE = 3, 12
_SURE = 2.0
_RUNS_ITS_BASELINES = re.compile(r"(?i)\b(?:benchmark|data ?set)")


class BoardCells:
    """`papers` has the paper of each result that has one, by the result's id."""

    def __init__(
        self,
        board: Benchmark,
        results: Sequence[Result],
        papers: Mapping[str, Paper],
        inputs: RuleInputs,
    ) -> None:
        self._board, self._papers, self._inputs = board, papers, inputs
        self._results = [result for result in results if result.id in papers]
        near = {t.record.key: t for paper in set(papers.values()) for t in inputs.tables(paper.id)}
        self._tables = defaultdict[str, list[Tables]](list)
        for _, tables in sorted(near.items()):
            self._tables[inputs.paper(tables.record.paper).id].append(tables)
        self.own: dict[str, Cell] = {}
        """Each result's cell in its own paper."""
        self._others = defaultdict[str, list[tuple[str, Cell]]](list)
        for result in self._results if near else ():
            self._find(result)

    def name(self, result: Result) -> tuple[str, str] | None:
        """A name for a nameless result, and the reason."""
        if (cell := self.own.get(result.id)) and cell.name:
            return _without_measures(cell.name, result), f"its paper has this score in {cell.where}"
        citing = [(p, c) for p, c in self._others[result.id] if c.name and self._cites(c, result)]
        if cell or len({loose(_core(cell.name or "")) for _, cell in citing}) != 1:
            return None
        paper, cell = citing[0]
        return cell.name or "", f"{paper} cites its paper with this score, in {cell.where}"

    def cited_by_row(self, result: Result) -> Paper | None:
        """The one paper that the result's row cites, unless the row adds something to it."""
        cell = self.own.get(result.id)
        if not cell or len(cell.entry.cites) != 1 or re.search(r"\+|\bw/|\bwith\b", cell.label):
            return None
        cited = cell.entry.cites[0] and self._inputs.paper(cell.entry.cites[0])
        since = result.date or self._papers[result.id].appeared
        return cited if cited and months_after(cited.appeared, since) <= 0 else None

    def annotate(self) -> None:
        """Call this once the results have their names."""
        reruns = self._reruns()
        for result in self._results if self._tables else ():
            if cell := self.own.get(result.id):
                result.cell, result.beside = cell.where, list(_beside(cell, result))[:_BESIDE]
                result.protocol_reasons = self._protocols(cell) | result.protocol_reasons
                if cell.is_rerun and not result.reproduction:
                    result.reproduction = f"its paper says so in {cell.where}"
            quoting = (p for p, cell in self._others[result.id] if self._quotes(cell, result))
            result.quoted_by = sorted(set(quoting))
            result.is_missing = not cell and self._is_missing(result)
            if result.method and not result.reproduction:
                result.reruns = reruns.pop(loose(result.method.name), [])

    def _find(self, result: Result) -> None:
        own, scores = self._papers[result.id], list(_scores(result))
        for paper, listed in self._tables.items():
            found = [
                (score, cell)
                for score, values in scores
                for tables in listed
                for value in values
                for cell in tables.by_value.get(value, ())
            ]
            if found and paper == own.id:
                self.own.update((result.id, cell) for cell in self._clear_choice(found, result))
            elif found and months_after(own.appeared, self._inputs.paper(paper).appeared) <= 0:
                fits = self._fits(found, scores[0][0].value)
                self._others[result.id] += ((paper, cell) for cell, fit in fits if fit >= 1)

    def _fits(
        self, found: list[tuple[Score, Cell]], main: float | None
    ) -> Iterator[tuple[Cell, float]]:
        """How well each cell's surroundings fit the board, and its row the other scores.

        A row that has just one of several scores must have the main one, and be the only such row.
        """
        on_line, in_table = defaultdict(set), defaultdict(set)
        for score, cell in found:
            on_line[_line(cell)].add(score.value)
            in_table[id(cell.series.grid)].add(score.value)
        dataset = name_of(self._board.dataset)
        for score, cell in found:
            near = text_of(f"{cell.series.heading} . {cell.entry.block}")
            splits = {split_in(near), split_in(text_of(f"{self._board.dataset} {score.metric}"))}
            shared = on_line[_line(cell)]
            is_stray = len(shared) == 1 and (
                len(in_table[id(cell.series.grid)]) > 1 or main not in shared
            )
            if is_stray or splits == {"dev", "test"}:
                continue
            named = max(
                1.5 * share(dataset, near), share(dataset, text_of(cell.series.grid.caption))
            )
            fit = named + share(name_of(score.metric), near) / 2
            fit += 2 * (len(on_line[_line(cell)]) - 1) + 0.6 * (_digits(score) - _TELLING_DIGITS)
            yield cell, fit

    def _clear_choice(self, found: list[tuple[Score, Cell]], result: Result) -> list[Cell]:
        """The cell that fits best, or none if rows of different methods fit equally."""
        dataset = name_of(self._board.dataset)
        fits = [
            (cell, fit + cell.is_own + 2 * self._is_called(cell, result))
            for cell, fit in self._fits(found, next(_scores(result))[0].value)
            if cell.is_own or share(dataset, text_of(cell.entry.label)) < 1
            if fit >= _SURE or self._is_called(cell, result) or not _may_be_chance(cell, result)
        ]
        most = max((fit for _, fit in fits), default=0)
        best = [cell for cell, fit in fits if fit >= most - 0.25 and most >= 0.6]
        named = [cell for cell in best if cell.name] or best
        cores = {loose(_core(cell.name or cell.label)) for cell in named}
        if len(cores) > 1 and not all(cell.is_own and cell.name for cell in named):
            return []
        rivals = Counter({cell: sum(bool(e.cites) for e in cell.series.entries) for cell in named})
        return [cell for cell, _ in rivals.most_common(1)]

    def _is_called(self, cell: Cell, result: Result) -> bool:
        name = result.method and loose(_core(result.method.name))
        return bool(name) and name == loose(_core(cell.label))

    def _cites(self, cell: Cell, result: Result) -> bool:
        cited = {self._inputs.paper(name).id for name in cell.entry.cites if name}
        return self._papers[result.id].id in cited

    def _quotes(self, cell: Cell, result: Result) -> bool:
        is_it = self._cites(cell, result) or self._is_called(cell, result)
        is_run = cell.is_rerun or _RUNS_ITS_BASELINES.search(cell.tables.record.title)
        return is_it and not cell.is_own and not is_run

    def _protocols(self, cell: Cell) -> protocols.Reasons:
        """A heading that names several protocols is of the whole table, and tells nothing."""
        found = list(protocols.stated_in(cell.entry.label, self._board.name))
        for heading in (cell.entry.block, cell.series.heading):
            stated = protocols.stated_in(heading, self._board.name)
            found += stated if len(stated) == 1 and len(heading) < 60 else ()
        return dict.fromkeys(found, f"its paper says so in {cell.where}")

    def _reruns(self) -> dict[str, list[Rerun]]:
        """The rows that are marked as run anew, in a column that has a score of this board."""
        found, seen = defaultdict(list), set()
        for result in (result for result in self._results if result.id in self.own):
            tables, series, entry = cell = self.own[result.id]
            score = next(s for s, values in _scores(result) if value_key(entry.value) in values)
            fit = max((fit for _, fit in self._fits([(score, cell)], score.value)), default=0)
            for other in (
                Cell(tables, series, e) for e in series.entries if e.block == entry.block
            ):
                paper, name = self._papers[result.id].id, plain_name(other.label)
                if fit >= 1 and other.is_rerun and (paper, name) not in seen:
                    seen.add((paper, name))
                    found[name].append(
                        Rerun(
                            paper=paper, metric=score.metric, raw=other.entry.raw, where=other.where
                        )
                    )
        return found

    def _is_missing(self, result: Result) -> bool:
        """Whether no number of the paper is the main score: rounded, rescaled or as an error."""
        listed = self._tables.get(self._papers[result.id].id, ())
        score = next((score for score, _ in _scores(result)), None)
        if not score or not (numbers := [n for t in listed for n in t.record.numbers]):
            return False
        value = read_number(score.raw) or 0
        margin = rounding_of(score.raw, value) * 1.01
        forms = ((value, margin), (100 - value, margin), (100 * value, 100 * margin))
        return not any(
            abs(number - form) <= max(near, 0.0501 * (round(number, 1) == number))
            for number in numbers
            for form, near in (*forms, (value / 100, margin / 100 + 5e-4))
        )


def _scores(result: Result) -> Iterator[tuple[Score, Iterable[float]]]:
    """The scores with enough digits to tell a row, each with the values that a table may have."""
    for score in result.scores:
        value = None if is_setting(score.metric) else read_number(score.raw)
        if value and _digits(score) >= _TELLING_DIGITS - (value >= 10):
            scaled = [value * 100] * (value <= 1) + [value / 100] * (10 < value <= 100)
            yield score, [value_key(number) for number in (value, *scaled)]


def _beside(cell: Cell, result: Result) -> Iterator[Beside]:
    tables, series, entry = cell
    for score in [score for score in result.scores if score.value == entry.value][:1]:
        for other in (Cell(tables, series, e) for e in series.entries if e is not entry):
            if other.is_own:
                name = other.name or other.label
                yield Beside(metric=score.metric, name=name, raw=other.entry.raw, where=other.where)


def _may_be_chance(cell: Cell, result: Result) -> bool:
    """Whether the row cites someone else, while a row that does not has the same number."""
    margin = max(rounding_of(score.raw, cell.entry.value) for score, _ in _scores(result)) * 1.01
    return bool(cell.entry.cites) and any(
        not other.entry.cites
        for value, cells in cell.tables.by_value.items()
        if abs(value - cell.entry.value) <= margin
        for other in cells
    )


def _without_measures(name: str, result: Result) -> str:
    """Where methods run across a table's top, a metric's heading may have joined the name."""
    metrics = {loose(score.metric) for score in result.scores}
    return _REMARK.sub(lambda remark: remark[0] * (loose(remark[0]) not in metrics), name).strip()


def _digits(score: Score) -> int:
    return min(5, len(f"{abs(read_number(score.raw) or 0):.6g}".replace(".", "").strip("0")))


def _line(cell: Cell) -> tuple[int, bool, int]:
    return id(cell.series.grid), cell.series.is_row, cell.entry.line


def _core(name: str) -> str:
    return _REMARK.sub("", name)
