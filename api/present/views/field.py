"""Terminal views of tasks, maps and authors."""

from collections.abc import Sequence
from shlex import quote

from rich.text import Text

from citewalk.api.present import terminal, wording
from citewalk.api.present.terminal import GUESS, View, facts, heading, more, table
from citewalk.api.present.views.store import grounds
from citewalk.graph.model.text import count
from citewalk.graph.questions.boards.tasks import Tasks
from citewalk.graph.questions.maps.field import Map
from citewalk.graph.questions.papers.reach import Credit, Linked, YearCount
from citewalk.graph.questions.people.author import AuthorAnswer

_BAR, _PEOPLE = 30, 8


def tasks(answer: Tasks) -> View:
    rows = (
        (
            Text.assemble(
                "  " * depth + task.name,
                (f" (in {task.parent.name})" if task.parent and not depth else "", "dim"),
                *((f"\n{'  ' * depth}also under {twin.name}", "dim") for twin in task.twins),
            ),
            f"{task.benchmarks:,}" if task.benchmarks else "",
            f"{task.results:,}" if task.benchmarks else "",
            (task.newest or "")[:7],
            ", ".join(board.dataset for board in task.largest),
        )
        for depth, task in wording.nested(answer.items)
    )
    yield table("Task", ">Boards", ">Results", "Latest", "Largest boards", rows=rows)
    yield from more(answer)


def reading_list(answer: Map) -> View:
    yield heading(f"Map of {answer.name}")
    yield Text(wording.map_headline(answer))
    citers = {paper.id: paper.citers for paper in answer.papers}
    for topic in answer.topics:
        extent = Text(f"  {wording.extent(topic)}", "not bold dim")
        yield heading(f"\n{topic.id}. {topic.label}") + extent
        for paper in topic.key_papers:
            yield Text.assemble(
                f"   {wording.year(paper):4}  ",
                f"{paper.title}  " if paper.title else "",
                (paper.id, "cyan"),
                (f"  {count(citers[paper.id], 'citer')}", "dim"),
            )
        for lead in topic.leads:
            by = wording.called(lead.method, lead.paper, 44)
            yield Text(f"   Leads {lead.benchmark.name}: {by}, first of {lead.ranked:,}", "green")
    yield from grounds(answer)


def author(answer: AuthorAnswer) -> View:
    yield heading(answer.name + (" (probably several people)" if answer.people else ""))
    if answer.people:
        for person in answer.people[:_PEOPLE]:
            yield Text.assemble(("  " + quote(person.id), "cyan"), f"  {wording.namesake(person)}")
        if answer.people[_PEOPLE:]:
            yield Text("  And others, with --json.", "dim")
        yield heading("\nAll of them together")
    yield Text(wording.author_headline(answer))
    spellings = ", ".join(name for name in answer.spellings if name != answer.name)
    coauthors = ", ".join(f"{c.name} ({c.papers})" for c in answer.coauthors[:10])
    ids = ", ".join(answer.ids)
    yield facts([("Ids", ids), ("Also written", spellings), ("Writes most with", coauthors)])
    yield Text()
    yield from credits(answer.items, {item.paper.id for item in answer.items if item.inferred})
    yield from more(answer)
    yield from best_results(answer.best_results)
    yield from by_year(answer.citers_by_year)


def credits(items: Sequence[Credit], guessed: set[str]) -> View:
    rows = (
        (
            terminal.paper(item.paper) + Text(" inferred" * (item.paper.id in guessed), GUESS),
            f"{item.citers:,}",
            f"{item.resting:,}" if item.resting else "",
            f"{item.results:,}" if item.results else "",
            wording.standing(item.best_result) if item.best_result else "",
        )
        for item in items
    )
    yield table("Paper", ">Citers", ">Rest on it", ">Its own", "The best of those", rows=rows)


def best_results(items: Sequence[Linked]) -> View:
    rows = (
        (
            wording.rank(item.rank, item.ranked),
            item.benchmark.name,
            wording.called(item.method, item.paper, 44),
            Text(f"{wording.how(item)} {wording.short_title(item.work)}")
            + Text(" inferred" * item.inferred, GUESS),
        )
        for item in items
    )
    if items:
        yield heading("\nThe best results of others that cite or use the work")
        yield table(">Rank", "Benchmark", "Result", "How", rows=rows)


def by_year(years: Sequence[YearCount]) -> View:
    most = max((year.citers for year in years), default=0) or 1
    bars = {y.year: Text("■" * round(_BAR * y.citers / most), "blue") for y in years}
    rows = ((str(y.year), f"{y.results:,}", f"{y.citers:,}", bars[y.year]) for y in years)
    if years:
        yield heading("\nBy year")
        yield table("Year", ">Results", ">Citers", "", rows=rows)
