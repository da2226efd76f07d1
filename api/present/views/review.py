"""The terminal view of a review: the finding, and then its evidence."""

from rich.text import Text

from citewalk.api.present import reviews, wording
from citewalk.api.present.terminal import GUESS, View, heading, paper, table
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.review.judging import Stronger
from citewalk.graph.questions.review.review import Review

_ON_A_BOARD, _SUGGESTED, _PLACED = 5, 10, 25


def review(answer: Review) -> View:
    yield Text.assemble((f"Review of {reviews.main_file(answer)}", "bold"), paper(answer.paper))
    yield Text(reviews.finding(answer))
    for board, lines in reviews.by_board(answer).items():
        yield heading(f"\n{'Leaders' if lines[0].own is None else 'Stronger'} on {board}")
        rows = map(_stronger, lines[:_ON_A_BOARD])
        yield table("Cited", "Score", "Method", "Configuration", "Paper", rows=rows)
        yield from _rest(len(lines) - _ON_A_BOARD)
    if answer.differing:
        yield heading("\nQuoted scores to check")
        differing = (
            (
                d.table,
                d.method,
                f"{d.metric} on {d.benchmark.name}",
                reviews.number(d.quoted),
                reviews.number(d.reported),
                paper(d.paper),
            )
            for d in answer.differing
        )
        yield table(
            "Table", "Method", "Metric", ">Quoted", ">On the board", "Paper", rows=differing
        )
    if answer.suggested:
        yield heading("\nNot cited, and perhaps worth citing")
        suggested = ((paper(s.paper), s.reason) for s in answer.suggested[:_SUGGESTED])
        yield table("Paper", "Why", rows=suggested)
        yield from _rest(len(answer.suggested) - _SUGGESTED)
    yield from _placings(answer)


def _stronger(line: Stronger) -> tuple[str | Text, ...]:
    cited = Text(line.cited, {"no": "bold red", "not known": GUESS}.get(line.cited, ""))
    source = paper(line.paper) if line.paper else ""
    return cited, reviews.score(line), line.method or "", wording.config(line.config), source


def _placings(answer: Review) -> View:
    if answer.placed:
        yield heading("\nWhere its scores were placed")
        placed = (
            (
                c.table or "",
                shorten(c.column or "", 40),
                f"{c.metric} on {c.benchmark.name}",
                reviews.own_rows(c),
                c.reason,
            )
            for c in answer.placed[:_PLACED]
        )
        yield table("Table", "Column", "Placed as", "Its own", "Why", rows=placed)
        yield from _rest(len(answer.placed) - _PLACED)
    if answer.unplaced:
        names = list(dict.fromkeys(left.table for left in answer.unplaced))
        columns = count(sum(len(left.columns) for left in answer.unplaced), "column")
        yield Text(f"Not placed: {columns} of {wording.listing(names, 8)}.", "dim")


def _rest(number: int) -> View:
    if number > 0:
        yield Text(f"And {number:,} more, in a report or with --json.", "dim")
