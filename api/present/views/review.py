"""The terminal view of a review: the finding, and then its evidence."""

from rich.text import Text

from citewalk.api.present import reviews, wording
from citewalk.api.present.terminal import GUESS, View, heading, paper, table
from citewalk.api.present.views.store import grounds
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.review.review import Review
from citewalk.graph.questions.review.rivals import Stronger

_ON_A_BOARD, _SUGGESTED, _PLACED = 5, 10, 25


def review(answer: Review) -> View:
    yield Text.assemble((f"Review of {reviews.main_file(answer)}", "bold"), paper(answer.paper))
    yield Text(reviews.finding(answer))
    for board, lines in reviews.by_board(answer.stronger).items():
        yield heading(f"\n{'Leaders' if lines[0].own is None else 'Stronger'} on {board}")
        cells = {reviews.cell(line.own_cell): line.own_cell for line in lines[:_ON_A_BOARD]}
        yield from (
            Text(f"Its {own.raw} is in {where}.", "dim") for where, own in cells.items() if own
        )
        rows = map(_stronger, lines[:_ON_A_BOARD])
        yield table("Cited", "Score", "Method", "Configuration", "Paper", rows=rows)
        yield from _rest(len(lines) - _ON_A_BOARD)
    if answer.differing:
        yield heading("\nQuoted scores to check")
        differing = (
            (
                reviews.cell(d.own_cell),
                f"{d.metric} on {d.benchmark.name}",
                reviews.number(d.quoted),
                reviews.number(d.reported),
                Text.assemble(paper(d.paper), f", {d.cell}" if d.cell else ", on the board"),
            )
            for d in answer.differing
        )
        yield table("Cell", "Metric", ">Quoted", ">Reported", "By", rows=differing)
    yield from _references(answer)
    if answer.unlike:
        yield heading("\nAhead, but not comparable")
        firsts = list({line.benchmark.id: line for line in reversed(answer.unlike)}.values())[::-1]
        unlike = (
            (
                u.benchmark.name,
                reviews.score(u),
                u.method or (paper(u.paper) if u.paper else ""),
                u.why,
            )
            for u in firsts[:_SUGGESTED]
        )
        yield table("Benchmark", "Score", "By", "Why", rows=unlike)
        yield from _rest(len(answer.unlike) - len(firsts[:_SUGGESTED]))
    if answer.suggested:
        yield heading("\nNot cited, and perhaps worth citing")
        suggested = ((paper(s.paper), s.reason) for s in answer.suggested[:_SUGGESTED])
        yield table("Paper", "Why", rows=suggested)
        yield from _rest(len(answer.suggested) - _SUGGESTED)
    yield from grounds(answer)
    yield from _placings(answer)


def _references(answer: Review) -> View:
    if entries := reviews.faulty(answer):
        yield heading("\nReferences to mend")
        said = ((e.key, shorten(e.title or "", 50), e.verdict, reviews.remarks(e)) for e in entries)
        yield table("Key", "Title", "Verdict", "Why", rows=said)
    if preprints := [entry for entry in answer.checked if entry.published]:
        yield heading("\nCited as preprints, and since published")
        venues = (
            (e.key, shorten(e.title or "", 50), e.published or "") for e in preprints[:_ON_A_BOARD]
        )
        yield table("Key", "Title", "In", rows=venues)
        yield from _rest(len(preprints) - _ON_A_BOARD)
    if unknown := [entry.key for entry in answer.checked if entry.verdict == "not known"]:
        yield Text(
            f"Not known to the store, and so not checked: {wording.listing(unknown, 8)}.", "dim"
        )


def _stronger(line: Stronger) -> tuple[str | Text, ...]:
    cited = Text(line.cited, {"no": "bold red", "not known": GUESS}.get(line.cited, ""))
    source = paper(line.paper) if line.paper else ""
    source = Text.assemble(source, f", {line.cell}") if line.cell else source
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
