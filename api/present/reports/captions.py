"""The caption of a table of scores, and the reasons for refusing to print one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from citewalk.api.present import wording
from citewalk.api.present.actions import spelled
from citewalk.graph.answers.answer import Action, Advice, PaperRef
from citewalk.graph.model.protocols import PROTOCOLS, Protocol
from citewalk.graph.model.records import Setting
from citewalk.graph.model.text import count
from citewalk.graph.questions.boards.compare import Comparison
from citewalk.graph.questions.boards.leaderboard import Leaderboard
from citewalk.graph.questions.boards.score_columns import Column

_NAMED = 6
MARKS: dict[Protocol, str] = dict(zip(PROTOCOLS, "†‡§¶‖", strict=True))
_MEANINGS: dict[Protocol, str] = {
    "ensemble": "an ensemble",
    "extra-data": "trained with extra data",
    "zero-shot": "zero-shot",
    "few-shot": "few-shot",
    "test-time": "with augmentation or adaptation at test time",
}


class Row(NamedTuple):
    label: str
    config: Mapping[str, Setting]
    papers: Sequence[PaperRef]
    values: Sequence[float | None]
    cells: Sequence[str | None]
    results: Sequence[str | None]
    runs: Sequence[int | None]
    name: str  # As printed.
    has_method: bool
    protocol: Sequence[Protocol]
    is_own: bool
    place: int  # In the answer's order, from 1.
    mark: str = ""


def caption(answer: Leaderboard | Comparison, rows: list[Row], is_bold: bool) -> Iterator[str]:
    """State every limitation, because the table goes into a paper without the answer's notes."""
    if answer.filters:
        yield f"Results {', '.join(answer.filters)}."
    if exempt := _labels(rows, answer.exempt):
        yield f"Added for comparison, outside these limits: {exempt}."
    if is_cut := len(rows) < answer.total:
        yield _extent(answer, rows)
    loaded = answer.benchmark.results if isinstance(answer, Leaderboard) else 0
    if isinstance(answer, Leaderboard) and (answer.declared or 0) > loaded:
        verb = "was" if loaded == 1 else "were"
        yield f"Of the board's {answer.declared:,} results, {loaded:,} {verb} loaded."
    for column in _unknown(answer):
        yield f"It is not known whether higher or lower {column.metric} is better."
    if means := [row for row in rows if any(row.runs)]:
        sizes = sorted({runs for row in means for runs in row.runs if runs})
        runs = " to ".join(map(str, dict.fromkeys((sizes[0], sizes[-1]))))
        whose = f"{_labels(means)}: mean" if len(means) < len(rows) else "Mean"
        cells = (pair for row in means for pair in zip(row.cells, row.runs, strict=False))
        has_single = any(cell and not size for cell, size in cells) and len(means[0].runs) > 1
        yield (
            f"{whose} ± sample standard deviation of {runs} runs"
            + ("; a score with no deviation is of one run." if has_single else ".")
        )
    if converted := _labels(rows, answer.scaling.converted):
        yield f"Converted to the scale of the other rows: {converted}."
    if unclear := _labels(rows, answer.scaling.unclear):
        yield f"Unranked, and perhaps on another scale: {unclear}."
    if is_bold:
        yield f"The best {'shown ' * is_cut}in each column is in bold."
    yield from _legend(rows)


def _legend(rows: list[Row]) -> Iterator[str]:
    if any(row.mark for row in rows):
        yield "* marks scores of one paper that may be of different models."
    if shared := common_protocols(rows):
        yield f"All rows: {wording.in_words([_MEANINGS[protocol] for protocol in shared])}."
    if marked := [p for p in PROTOCOLS if p not in shared and any(p in r.protocol for r in rows)]:
        yield " ".join(f"{MARKS[protocol]}: {_MEANINGS[protocol]}." for protocol in marked)


def common_protocols(rows: list[Row]) -> list[Protocol]:
    return [p for p in PROTOCOLS if rows and all(p in row.protocol for row in rows)]


def _extent(answer: Leaderboard | Comparison, rows: list[Row]) -> str:
    own = sum(row.is_own for row in rows)
    others = [row for row in rows if not row.is_own]
    listed, whole = (
        sum(row.place <= answer.limit for row in others),
        count(answer.total - own, "row"),
    )
    added = f", and {len(others) - listed:,} added for comparison" * (len(others) > listed)
    added += ", and ours" * bool(own)
    if answer.offset and listed:
        return f"Rows {answer.offset + 1:,} to {answer.offset + listed:,} of {whole}{added}."
    if not listed:
        return f"Only chosen ones of {count(answer.total, 'row')} are shown."
    # A comparison shows each board's leader, wherever that stands in its order.
    start = "The first" if isinstance(answer, Leaderboard) else "Shown are"
    return f"{start} {listed:,} of {whole}{added}."


def _labels(rows: list[Row], results: Collection[str] | None = None) -> str:
    """List the labels of the rows that hold one of `results`, or of all rows."""
    meant = (row for row in rows if results is None or set(results).intersection(row.results))
    return wording.listing(list(dict.fromkeys(row.name for row in meant)), _NAMED)


def _unknown(answer: Leaderboard | Comparison) -> list[Column]:
    """The columns that order the rows (each board's first) but have no known direction."""
    firsts = {column.benchmark.id: column for column in reversed(answer.columns)}
    is_ordered = answer.total > 1 or answer.filters
    return [c for c in reversed(firsts.values()) if c.direction == "unknown" and is_ordered]


def refusal(answer: Leaderboard | Comparison, rows: list[Row]) -> str | None:
    """Why the table would mislead in print, where readers take its order for a ranking."""
    reasons = [spelled(_on_direction(column)) for column in _unknown(answer)]
    unclear = [row for row in rows if set(answer.scaling.unclear).intersection(row.results)]
    if 0 < len(unclear) < len(rows):
        reasons.append(
            f"The scores of {_labels(unclear)} may be on another scale than the other rows', as a "
            "fraction is among percentages. Write them with a % sign or the board's unit and load "
            "the file again, or leave them out with --where 'METRIC>0'."
        )
    return " ".join(["No table was made.", *reasons]) if reasons else None


def _on_direction(column: Column) -> Advice:
    board, metric = column.benchmark, column.metric
    finding = f"It is not known whether higher or lower {metric} is better on {board.name}."
    action = Action.of("direction", benchmark=board.id, metric=metric)
    return Advice.of("direction-unknown", finding, action)


def positions(answer: Leaderboard | Comparison, rows: list[Row]) -> list[str]:
    """A CSV has no caption, so a Position column says when it is cut short or not a ranking."""
    unknown, unclear = _unknown(answer), set(answer.scaling.unclear)
    if len(rows) == answer.total and not unknown and not unclear:
        return []
    order = ", in no known direction" if unknown else ""
    return [
        "unranked: its scale is unclear"
        if unclear.intersection(row.results)
        else f"{answer.offset + row.place:,} of {answer.total:,}{order}"
        if row.place <= answer.limit
        else "added by name"
        for row in rows
    ]
