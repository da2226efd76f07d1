"""Builds the reports on a field's map and on the impact of papers or an author."""

from dataclasses import replace

from citewalk.api.present import wording
from citewalk.api.present.diagram import pictures
from citewalk.api.present.reports.report import Report, Table, caveats
from citewalk.graph import limits
from citewalk.graph.questions.impact import Impact
from citewalk.graph.questions.maps.field import Map, MapTopic

_UNSEEN = (
    "Purposes are judged by a program, from the citing paper's text or a service's intents, and "
    "about one in five is wrong. A citation whose purpose is not known may be a passing mention.",
    "Boards hold only what someone entered, mostly from machine learning, and a rank is among the "
    "loaded results. Use in products, teaching, software or other fields does not show.",
    "The counts are lower than a citation index's, and not to be compared with another person's "
    "unless their citers were loaded in the same way. The last year is always incomplete.",
)
_PAPERS, _BOARDS = 15, 50


def field(answer: Map) -> Report:
    topics = (
        (
            topic.label,
            wording.extent(topic),
            topic.key_papers,
            "; ".join(lead.benchmark.name for lead in topic.leads),
        )
        for topic in answer.topics
    )
    papers = (
        (topic.label, p, p.id, p.citers, p.best_result and wording.standing(p.best_result))
        for topic in answer.topics
        for p in answer.papers
        if p.topic == topic.id
    )
    listed = Table.of(
        "Every paper, by topic and importance", "Topic, Paper, Id, Citers, Best result", papers
    )
    columns = "Topic, Size, Key papers in reading order, Boards that it leads"
    return Report(
        f"Map of {answer.name}",
        wording.map_headline(answer),
        pictures.of_map(answer),
        [Table.of("Topics", columns, topics), *(_of_topic(answer, t) for t in answer.topics)],
        caveats(answer),
        data=listed,
        map=answer,
    )


def _of_topic(answer: Map, topic: MapTopic) -> Table:
    papers = (paper for paper in answer.papers if paper.topic == topic.id)
    rows = ((p, p.citers, p.best_result and wording.standing(p.best_result)) for p in papers)
    return Table.of(topic.label, "Paper, Citers, Best result", rows)


def impact(answer: Impact) -> Report:
    boards = Table.of(
        "The results that cite or use it, by board",
        "Benchmark, Results, Use, Compare, Mention, Not known, On its dataset, Best rank",
        (
            (
                *(b.benchmark.name, b.results),
                *(n or None for n in (*dict(b.by_purpose).values(), b.on_dataset)),
                wording.rank(b.best_rank, b.ranked) if b.citing or b.using else None,
            )
            for b in answer.items
        ),
        answer.total,
    )
    # The page is meant for print, so by default only its CSV lists every board.
    printed = (
        replace(boards, rows=boards.rows[:_BOARDS]) if answer.limit == limits.ITEMS else boards
    )
    best = (
        (
            wording.rank(r.rank, r.ranked),
            r.benchmark.name,
            r.paper or r.method,
            wording.marked(wording.how(r), "inferred", r.inferred),
            r.work if answer.papers[1:] else None,
        )
        for r in answer.best_results
    )
    papers = ((c.paper, c.citers, c.resting, c.results) for c in answer.papers[:_PAPERS])
    quotes = (
        (
            q.paper,
            wording.cites(q.purposes),
            q.work if answer.papers[1:] else None,
            q.purpose_reason,
        )
        for q in answer.quotes
    )
    tables = [
        Table.of("In their words", "Paper, How, Work, Where", quotes),
        Table.of(
            "The most cited papers" if answer.papers[_PAPERS:] else "The work",
            "Paper, Citers, Results known to rest on it, Results that it reports",
            papers,
            len(answer.papers),
        ),
        Table.of(
            "The best results of others",
            "Rank, Benchmark, Reported in, How, Work",
            best,
            answer.results,
        ),
        printed,
    ]
    own = ["Self-citations are included."] if answer.self_citations else []
    return Report(
        f"Impact of {wording.impact_subject(answer)}",
        wording.impact_headline(answer),
        pictures.of_impact(answer),
        tables,
        [*caveats(answer), *own, *_UNSEEN],
        data=boards,
        years=answer.citers_by_year,
        is_pictured=False,
    )
