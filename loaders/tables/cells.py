"""Reading the scores and papers in the cells of a table of results, whether long or wide."""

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
    """Whether the text is a title, rather than a key or a short citation.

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
        """Build a result from cells keyed as in `RESULTS`, and a record for each new title."""
        paper, named = self._reporting_paper(place, row)
        origin, _ = fields.optional_paper(self.file, place, row.get("origin"))
        method = row.get("method", "")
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
        of_origin = {"title": row.get("origin title", "")}
        return result, self._title(paper, row) + self._title(origin, of_origin)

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
        """Take the best id in any column that can name the paper, or else one made of its title."""
        if row.keys().isdisjoint(("url", "arxiv", "doi", "title")):
            return fields.optional_paper(self.file, place, row.get("paper"))
        named = [fields.optional_paper(self.file, place, row.get(c)) for c in ("paper", "url")]
        found = fields.ids_in_schemes(self.file, place, {s: row.get(s) for s in ("arxiv", "doi")})
        found += [paper for paper, _ in named if paper]
        by_title = fields.id_from_title(row["title"]) if "title" in row else None
        links = tuple(link for _, listed in named for link in listed)
        return min(found, key=ids.preference, default=by_title), links

    def _title(self, paper: str | None, row: dict[str, str]) -> list[Record]:
        """A title in a paper column is recorded as one, so that it can match the real paper."""
        title = row.get("title")
        if paper and not title and paper == f"id:{row.get('paper')}":
            title = row["paper"] if is_title(row["paper"]) else None
        if not paper or not title or not self.file.is_first((paper, title)):
            return []
        return [
            fields.lenient(self.file, paper, PaperRecord, ids=[paper], title=title, secondhand=True)
        ]


def _decimal_mark(values: Collection[str], separator: str) -> str | None:
    """The table's decimal mark, judged by its unambiguous values, or None if it is unclear."""
    if not any("," in value for value in values):
        return "."
    marks = Counter(map(decimal_mark, values))
    if marks["."] != marks[","]:
        return "." if marks["."] > marks[","] else ","
    return "," if separator == ";" else None
