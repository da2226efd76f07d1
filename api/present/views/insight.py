"""Terminal views of lineage, impact, and similar and influential papers."""

from rich.padding import Padding
from rich.text import Text

from citewalk.api.present import terminal, wording
from citewalk.api.present.terminal import GUESS, View, heading, more, table
from citewalk.api.present.views import field
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.questions.boards.lineage import Lineage
from citewalk.graph.questions.impact import Impact
from citewalk.graph.questions.papers.influential import Influential
from citewalk.graph.questions.papers.similar import Similar


def lineage(answer: Lineage) -> View:
    yield heading(f"Lineage of {answer.benchmark.name}")
    if answer.filters:
        yield Text(f"Results {', '.join(answer.filters)}.")
    if answer.records:
        yield heading("\nRecords (~ marks a date taken from the paper)")
        rows = (
            (
                f"~{record.date}" if record.date_assumed else record.date,
                record.raw,
                (record.method or "") + wording.protocol(record.protocol),
                _marked(record.paper, record.inferred) if record.paper else "",
                wording.verdict(record),
            )
            for record in answer.records
        )
        yield table("Date", f">{answer.metric}", "Method", "Paper", "Cites the previous", rows=rows)
    if answer.main_path:
        yield heading("\nMain path of citations among the board's papers, oldest first")
        yield from (
            Text("  ") + _marked(paper, paper.id in answer.inferred_papers)
            for paper in answer.main_path
        )
    for title, listed in (
        ("most particular to this board", answer.ancestors.most_particular),
        ("most shared", answer.ancestors.most_shared),
    ):
        if listed:
            yield heading(f"\nAncestors {title}")
            cited = (
                (terminal.paper(a.paper), f"{a.shared_by:,}", f"{a.used_by or ''}", f"{a.citers:,}")
                for a in listed
            )
            yield table("Paper", ">Citers here", ">Use or compare", ">All citers", rows=cited)


def impact(answer: Impact) -> View:
    yield heading(f"Impact of {wording.impact_subject(answer)}")
    yield Text(wording.impact_headline(answer))
    rows = (
        (
            item.benchmark.name,
            *(f"{n:,}" if n else "" for n in (*dict(item.by_purpose).values(), item.on_dataset)),
            wording.rank(item.best_rank, item.ranked) if item.citing or item.using else "",
        )
        for item in answer.items
    )
    counts = ">Use", ">Compare", ">Mention", ">Not known", ">On its dataset"
    yield from [heading("\nIn their words")] * bool(answer.quotes)
    for quote in answer.quotes:
        work = wording.short_title(quote.work) if answer.papers[1:] else "it"
        yield terminal.paper(quote.paper) + Text(
            f" {wording.cites(quote.purposes)} {work}", "green"
        )
        yield Padding(Text(quote.purpose_reason, "dim"), (0, 0, 0, 2), expand=False)
    yield from field.best_results(answer.best_results)
    yield from [heading("\nResults by board")] * bool(answer.items)
    yield table("Benchmark", *counts, ">Best rank", rows=rows)
    yield from more(answer)
    if answer.papers[1:]:
        yield heading("\nThe most cited papers")
        yield from field.credits(answer.papers[:10], set())
    yield from field.by_year(answer.citers_by_year)


def similar(answer: Similar) -> View:
    yield heading(f"Papers like {wording.listing([taken.name for taken in answer.taken_for], 3)}")
    rows = ((f"{item.score:.2f}", terminal.paper(item.paper), item.reason) for item in answer.items)
    yield table(">Score", "Paper", "Why", rows=rows)
    if not answer.total:
        yield Text("No loaded citation or board relates another paper.")
    yield from more(answer)
    for title, column, listed in (
        ("Prior works", ">Cited by", answer.prior_works),
        ("Later works", ">Cites", answer.later_works),
    ):
        if listed:
            yield heading(f"\n{title} common to the group")
            common = ((terminal.paper(c.paper), str(c.count)) for c in listed)
            yield table("Paper", column, rows=common)


def influential(answer: Influential) -> View:
    around = "".join(taken.name for taken in answer.taken_for)
    if answer.sort == "best":
        yield heading(f"Key papers of {around}")
    else:
        yield heading(f"Papers by PageRank, around {around}" if around else "Papers by PageRank")
    rows = (
        (
            f"{item.score:.6f}",
            _marked(item.paper, item.inferred),
            f"{item.results_here:,}" if item.results_here else "",
            f"{item.cited_here:,}" if around else "",
            f"{item.citers:,}",
        )
        for item in answer.items
    )
    yield table(">Score", "Paper", ">Results here", ">Citers here", ">All citers", rows=rows)
    yield from more(answer)


def _marked(paper: PaperRef, is_inferred: bool) -> Text:
    return terminal.paper(paper) + Text(" inferred" if is_inferred else "", GUESS)
