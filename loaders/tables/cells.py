"""The cells of a table of results, whichever way it is laid out: its numbers and its papers."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord, Record, ResultRecord, ScoreRecord, Setting
from citewalk.graph.model.scores import decimal_mark
from citewalk.graph.model.text import count, shorten
from citewalk.loaders import fields
from citewalk.loaders.containers.markup import plain
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.tables.checkpoints import model_at

_NO_TITLE = re.compile(r"\bet\.? al\b|[,(] ?\d{4}\w?\W*$|(?: and | & )\w+ \d{4}$|://")


def is_title(text: str) -> bool:
    """Rather than a key or a short citation.

    >>> [is_title(text) for text in ("Ade and Berg, 2020", "Counting Boats at SemEval 2017")]
    [False, True]
    """
    words = len(text.split())
    ends_in_year = words < 5 and re.search(r"\d{4}\W*$", text)
    return words > 2 and not ends_in_year and not _NO_TITLE.search(text)


def paper_at(url: str, titled: bool) -> str | None:
    with suppress(ValueError):
        return fields.paper_or_link(url, titled=titled)[0]
    return None


class Cells:
    def __init__(self, file: InputFile, values: Collection[str], separator: str) -> None:
        self.file = file
        self._mark = _decimal_mark(values, separator)
        self._unranked, self._first_unranked = 0, ""

    def result(
        self,
        place: str,
        row: dict[str, str],
        links: tuple[str, ...],
        config: Mapping[str, Setting],
        **more: Any,
    ) -> tuple[ResultRecord, list[Record]]:
        """From cells under the names of `RESULTS`. With it come its papers' titles, if new."""
        paper, named = self._reporting_paper(place, row)
        origin, method = self._paper(place, row.get("origin"))[0], row.get("method", "")
        # A name that was copied from a page keeps its markup. "_a_" alone may be a run's name.
        model = model_at(plain(method) if "**" in method or "</" in method else method)
        result = fields.lenient(
            self.file,
            place,
            ResultRecord,
            task=row["task"],
            dataset=row["dataset"] + (f" ({row['split']})" if "split" in row else ""),
            label=row.get("id"),
            method=model.name or None,
            config={**config, **model.settings},
            paper=paper,
            origin=origin,
            links=named + links,
            repositories=tuple(row.get("code", "").replace(";", " ").split()),
            date=self.file.optional(place, fields.read_date, row.get("date")),
            **more,
        )
        titles = self._title(paper, row) + self._title(
            origin, {"title": row.get("origin title", "")}
        )
        return result, titles

    def score(self, place: str, metric: str, raw: str, **stated: Any) -> ScoreRecord:
        score = fields.score(metric, raw, decimal_comma=self._mark == ",", **stated)
        if score.value is None:
            self._unranked += 1
            self._first_unranked = self._first_unranked or f"“{shorten(score.raw, 30)}” on {place}"
        doubtful = {None: ",", ",": "."}.get(self._mark)
        if doubtful and doubtful in raw and decimal_mark(raw) == "either":
            score.value = None
            self.file.drop(
                place,
                f"'{raw}' is left unranked: its '{doubtful}' may mark decimals or thousands. "
                "Write it without a thousands mark, or with a decimal point",
            )
        return score

    def finish(self) -> None:
        if self._unranked:
            self.file.notes.append(
                f"unranked for want of a single number: {count(self._unranked, 'value')}, "
                f"the first being {self._first_unranked}"
            )

    def _reporting_paper(
        self, place: str, row: dict[str, str]
    ) -> tuple[str | None, tuple[str, ...]]:
        """The best id in any of the columns that can name it, or else its title."""
        if row.keys().isdisjoint(("url", "arxiv", "doi", "title")):
            return self._paper(place, row.get("paper"))
        named = [self._paper(place, row.get(column)) for column in ("paper", "url")]
        found = fields.ids_in_schemes(self.file, place, {s: row.get(s) for s in ("arxiv", "doi")})
        found += [paper for paper, _ in named if paper]
        by_title = fields.id_from_title(row["title"]) if "title" in row else None
        links = tuple(link for _, listed in named for link in listed)
        return min(found, key=ids.preference, default=by_title), links

    def _paper(self, place: str, text: str | None) -> tuple[str | None, tuple[str, ...]]:
        return self.file.optional(place, fields.paper_or_link, text) or (None, ())

    def _title(self, paper: str | None, row: dict[str, str]) -> list[Record]:
        """People put titles in a paper column. Kept as one, it can match the paper's record."""
        title = row.get("title")
        if paper and not title and paper == f"id:{row.get('paper')}":
            title = row["paper"] if is_title(row["paper"]) else None
        if not paper or not title or not self.file.is_first((paper, title)):
            return []
        return [
            fields.lenient(self.file, paper, PaperRecord, ids=[paper], title=title, secondhand=True)
        ]


def _decimal_mark(values: Collection[str], separator: str) -> str | None:
    """How the table writes fractions, going by the values that leave no doubt."""
    if not any("," in value for value in values):
        return "."
    marks = Counter(map(decimal_mark, values))
    if marks["."] != marks[","]:
        return "." if marks["."] > marks[","] else ","
    return "," if separator == ";" else None
