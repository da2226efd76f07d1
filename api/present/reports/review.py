"""A review as a report."""

from citewalk.api.present import reviews, wording
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.report import Report, Table, caveats
from citewalk.graph.questions.review.review import Review
from citewalk.graph.questions.review.rivals import Stronger

_RIVAL = "Cited, Benchmark, Score, Its own cell, Method, Configuration, Paper, Their cell"


def review(answer: Review) -> Report:
    differing = (
        (
            *(reviews.cell(d.own_cell), d.benchmark.name, d.metric),
            *map(reviews.number, (d.quoted, d.reported)),
            *(d.paper, d.cell, d.reason),
        )
        for d in answer.differing
    )
    entries = ((e.key, e.title, e.verdict, reviews.remarks(e)) for e in reviews.faulty(answer))
    placed = (
        (c.table, c.column, c.benchmark.name, c.metric, reviews.own_rows(c), c.reason)
        for c in answer.placed
    )
    unplaced = (
        (
            u.table,
            u.caption,
            wording.listing([c for c in u.columns if c], 6),
            u.likeliest and u.likeliest.name,
        )
        for u in answer.unplaced
    )
    is_compared = any(line.own is not None for line in answer.stronger)
    tables = [
        Table.of(
            "Earlier results that are stronger" if is_compared else "The leaders at that date",
            _RIVAL,
            map(_rival, answer.stronger),
        ),
        Table.of(
            "Quoted scores to check",
            "Cell, Benchmark, Metric, Quoted, Reported, Paper, Their cell, Why",
            differing,
        ),
        Table.of("References to mend", "Key, Title, Verdict, Why", entries),
        Table.of(
            "Ahead, but not comparable",
            f"{_RIVAL}, Why",
            ((*_rival(line), line.why) for line in answer.unlike),
        ),
        Table.of(
            "Not cited, and perhaps worth citing",
            "Paper, Why",
            ((s.paper, s.reason) for s in answer.suggested),
        ),
        Table.of(
            "Cited as preprints, and since published",
            "Key, Title, In",
            ((e.key, e.title, e.published) for e in answer.checked if e.published),
        ),
        Table.of(
            "Where its scores were placed",
            "Table, Column, Benchmark, Metric, Its own rows, Why",
            placed,
        ),
        Table.of(
            "Where to evaluate",
            "Benchmark, Why, Leader",
            (
                (g.benchmark.name, g.why, g.leader and wording.leader(g.leader))
                for g in answer.boards
            ),
        ),
        Table.of("Not placed", "Table, Caption, Columns, Likeliest board", unplaced),
    ]
    data = Table.of("Results", reviews.RESULTS_TABLE, reviews.as_results(answer))
    title = f"Review of {reviews.main_file(answer)}{answer.paper.name}"
    return Report(title, reviews.finding(answer), Picture(), tables, caveats(answer), data=data)


def _rival(line: Stronger) -> tuple[object, ...]:
    own = line.cited, line.benchmark.name, reviews.score(line), reviews.cell(line.own_cell)
    return *own, line.method, wording.config(line.config), line.paper, line.cell
