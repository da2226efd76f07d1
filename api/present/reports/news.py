"""The news as a report."""

from citewalk.api.present import news as words
from citewalk.api.present import wording
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.report import Report, Table, caveats, sources
from citewalk.graph.questions.news.news import News


def news(answer: News) -> Report:
    rows = (
        (
            *(item.kind, words.headline(item), wording.why(item), words.dated(item)),
            *(words.paper_of(item), words.subjects(item)),
            sources(item.sources),
        )
        for item in answer.items
    )
    table = Table.of("News", "Kind, News, Why, Dated, Paper, Watched, Sources", rows, answer.total)
    notes = [*caveats(answer), "This is what changed in the store, which may lack other changes."]
    return Report("News", words.finding(answer), Picture(), [table], notes)
