"""`--since`: keeps the papers or results from a date on, and says what it could not judge."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import count
from citewalk.graph.questions.boards.best_so_far import date_of, is_before
from citewalk.graph.stores.reader import Reader


class Recent(NamedTuple):
    since: str
    dates: Mapping[str, str | None]

    @classmethod
    def of_papers(cls, graph: Reader, since: str, papers: Mapping[str, Paper]) -> "Recent":
        """The exact date is read only where the year or month does not settle it."""
        dates = {name: paper.appeared for name, paper in papers.items()}
        exact = graph.details([name for name, date in dates.items() if _is_vague(date, since)])
        return cls(since, dates | {name: date_of(paper) for name, paper in exact.items()})

    @classmethod
    def of_results(cls, graph: Reader, since: str, results: Mapping[str, Result]) -> "Recent":
        """A result with no date of its own takes its paper's."""
        behind = {name: r.paper.paper for name, r in results.items() if r.paper and not r.date}
        dates = cls.of_papers(graph, since, graph.papers(set(behind.values()))).dates
        return cls(since, {n: r.date or dates.get(behind.get(n, "")) for n, r in results.items()})

    def keeps(self, name: str) -> bool:
        return bool(date := self.dates[name]) and not is_before(date or "", self.since)

    def advice(self, noun: str) -> Iterator[Advice]:
        if undated := sum(not date for date in self.dates.values()):
            yield Advice.of("undated", f"Left out: {count(undated, noun)} with no date.")
        if vague := sum(_is_vague(date, self.since) for date in self.dates.values()):
            finding = f"Kept: {count(vague, noun)} with a date that may be before {self.since}."
            yield Advice.of("dates-vague", finding)


def _is_vague(date: str | None, since: str) -> bool:
    """
    >>> _is_vague("2024", "2024-06"), _is_vague("2024", "2024-01-01"), _is_vague("2024-06", "2024")
    (True, False, False)
    """
    return (
        date is not None and since.startswith(date) and bool(since[len(date) :].replace("-01", ""))
    )
