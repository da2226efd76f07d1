"""Terminal views of the watch list and its news."""

from rich.text import Text

from citewalk.api.changes import Watched
from citewalk.api.present import news as words
from citewalk.api.present import wording
from citewalk.api.present.terminal import Detail, Rows, View, heading, more, table
from citewalk.graph.questions.news.news import News


def watched(answer: Watched) -> View:
    if answer.outcome:
        yield heading(answer.outcome)
    rows = ((one.kind, one.name, Text(one.typed, "cyan")) for one in answer.watched)
    yield table("Kind", "Watched", "Id", rows=rows)
    if not answer.watched:
        yield Text("Nothing is watched.")


def news(answer: News) -> View:
    def rows(is_whole: bool) -> Rows:
        for item in answer.items:
            paper, said = words.paper_of(item), words.evidence(item)
            is_short = paper and (is_whole or not paper.id.startswith(("title:", "url:")))
            yield (
                item.kind,
                Text.assemble(words.headline(item), (f"\n{said}" * bool(said), "dim")),
                words.dated(item),
                Text(paper.id if paper and is_short else "", "cyan"),
                Text(f"{words.subjects(item)}\n{wording.sources(item.sources)}" * is_whole, "dim"),
            )

    yield heading(words.finding(answer))
    columns = ("Kind", "News", "Date", "Id", "Watched, and source")
    yield Detail(table(*columns, rows=rows(True)), brief=table(*columns, rows=rows(False)))
    yield from more(answer)
