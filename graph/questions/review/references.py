"""Matches a paper's references to the store, and tells whether it cites a given paper."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rapidfuzz import fuzz, process

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.answers.blind_spots import may_hide
from citewalk.graph.model import ids
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.person_names import family_key
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.series import Entry
from citewalk.graph.model.text import fold, short_names, squash
from citewalk.graph.stores.reader import Reader

Verdict = Literal["yes", "no", "not known"]
ALIKE, _RENAMED = 90, 60


@dataclass
class References:
    count: int
    is_complete: bool
    papers: dict[str, list[Paper]] = field(default_factory=dict)
    """For each citation key, the matching papers in the store, the most cited first."""
    titles: list[str] = field(default_factory=list)
    bylines: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    """The titles of the references, by their first authors' family names."""
    keys_by_name: dict[str, str] = field(default_factory=dict)
    as_read: dict[str, PaperRef] = field(default_factory=dict)
    stored: Paper | None = None
    """The citing paper, if the list came from the store and not from a file."""

    @classmethod
    def of(cls, graph: Reader, paper: Manuscript) -> "References":
        own = cls(len(paper.references), paper.paper.references_complete)
        named = defaultdict(set)
        for cited in paper.references:
            own.papers[cited.key] = in_store(graph, cited.paper)
            own.as_read[cited.key] = PaperRef(
                id=cited.paper.ids[0], title=cited.paper.title, year=cited.paper.year
            )
            own.titles.append(fold(cited.paper.title or ""))
            own.bylines.setdefault(_byline(cited.paper.authors), []).append(own.titles[-1])
            for name in (*cited.names, *short_names(cited.paper.title or "")):
                named[squash(name)].add(cited.key)
        own.keys_by_name = {name: min(keys) for name, keys in named.items() if len(keys) == 1}
        return own

    @classmethod
    def of_stored(cls, graph: Reader, paper: Paper) -> "References":
        cited = graph.papers(graph.neighbours([paper.id], "references")[paper.id])
        papers = {name: [cited[name]] for name in sorted(cited)}
        titles = [fold(other.title or "") for [other] in papers.values()]
        own = cls(len(cited), paper.complete, papers, titles, stored=paper)
        for name, authors in sorted(graph.bylines(cited).items()):
            byline = _byline([author.name for author in authors])
            own.bylines.setdefault(byline, []).append(fold(cited[name].title or ""))
        return own

    @property
    def ids(self) -> set[str]:
        return {paper.id for papers in self.papers.values() for paper in papers}

    def keys_of(self, entry: Entry) -> tuple[str, ...]:
        """Return the keys that a row cites, or else the key that the text cites for its name."""
        key = self.keys_by_name.get(squash(entry.label))
        return entry.cites or ((key,) if key else ())

    def origins(self, entry: Entry) -> list[Paper]:
        return [paper for key in self.keys_of(entry) for paper in self.papers.get(key, ())]

    def origin(self, entry: Entry) -> PaperRef | None:
        """The first work that a row cites, whether or not the store has it."""
        if not (keys := self.keys_of(entry)):
            return None
        known = self.papers.get(keys[0])
        return PaperRef.of(known[0]) if known else self.as_read.get(keys[0])

    def has(self, paper: Paper) -> bool:
        """Match by id, or by a similar title, because a preprint's title often differs a little."""
        if any(paper.id == other.id for papers in self.papers.values() for other in papers):
            return True
        title = fold(paper.title or "")
        if title and process.extractOne(title, self.titles, scorer=fuzz.ratio, score_cutoff=ALIKE):
            return True
        return title.count(" ") > 3 and any(
            other.count(" ") > 3 and (title in other or other in title) for other in self.titles
        )

    def may_have(self, graph: Reader, paper: Paper) -> bool:
        """Whether it cites a work of the same authors and a like title, which may be this one."""
        authors = graph.bylines([paper.id]).get(paper.id, [])
        titles = self.bylines.get(_byline([a.name for a in authors]), ()) if authors[1:] else ()
        return any(fuzz.token_set_ratio(fold(paper.name), title) >= _RENAMED for title in titles)

    def cites(self, graph: Reader, paper: Paper | None) -> Verdict:
        if paper and self.has(paper):
            return "yes"
        if paper and self.may_have(graph, paper):
            return "not known"
        if paper and self.stored:
            return "not known" if may_hide(graph, self.stored, paper) else "no"
        return "no" if paper and paper.title and self.is_complete else "not known"


def _byline(authors: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(map(family_key, authors[:4])))


def in_store(graph: Reader, record: PaperRecord) -> list[Paper]:
    """Match by id, and also by title unless the title is short and ambiguous."""
    found = graph.papers({name for id_ in record.ids if (name := graph.paper_with(id_))})
    title = fold(record.title or "")
    titled = [p for p in graph.papers_called(title) if fold(p.name) == title]
    if len(title.split()) > 2 or len(titled) == 1:
        is_arxiv = ids.arxiv_month(record.ids) is not None
        found |= {p.id: p for p in titled if not (is_arxiv and p.id.startswith("arxiv:"))}
    return sorted(found.values(), key=lambda paper: (-paper.citers, paper.id))
