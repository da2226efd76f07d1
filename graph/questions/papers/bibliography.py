"""Makes bibliography entries, with citation keys, for some papers."""

import re
from collections.abc import Iterator
from itertools import count as counting
from typing import Annotated

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers.answer import Action, Advice, Page, PaperRef, Window
from citewalk.graph.answers.options import About
from citewalk.graph.model import ids
from citewalk.graph.model.papers import AGREED, Authorship, PaperDetails
from citewalk.graph.model.person_names import family_key, surname
from citewalk.graph.model.records import Model
from citewalk.graph.model.terms import FILLERS
from citewalk.graph.model.text import count, words
from citewalk.graph.model.venues import years_in
from citewalk.graph.names.naming import find_paper
from citewalk.graph.stores.reader import Reader
from citewalk.graph.vocabulary import any_of, word_set

_KEYS_LISTED = 10
_USABLE_KEY = re.compile(r"[\w:./+-]+", re.ASCII)
_PREPRINT = re.compile(r"(?i)arxiv|^corr\b|preprint")
_JOURNAL = re.compile(any_of("journal-words"), re.I)
_MEETING = re.compile(rf"(?i:{any_of('conference-words')})|\b(?:[A-Z]{{3,8}}|NeurIPS)\b")
_MONTH_NUMBER = re.compile(r"(?<=\d{4}) \d\d?$")
_WEAK = FILLERS | word_set("citation-key-stop-words")


class Entry(Model):
    paper: PaperRef
    key: str = Field(examples=["zhang2022opt"])
    type: str = Field(examples=["article"])
    authors: list[str]
    families: dict[str, str] = Field(
        description="Family names of several words, by author. An organisation has its whole name."
    )
    more_authors: bool
    venue: str | None
    year: int | None = Field(description="The venue's year, which may follow the preprint's.")
    arxiv: str | None
    doi: str | None
    url: str | None
    missing: list[str] = Field(description="Which of `authors` and `title` are not known.")

    @classmethod
    def of(cls, paper: PaperDetails, key: str) -> "Entry":
        sure = [name for name in paper.ids if name == paper.id or name not in paper.doubtful_dois]
        known = {ids.scheme_of(name): name.partition(":")[2] for name in reversed(sure)}
        listed = PaperRef.of(paper)
        paper = _by_evidence(paper)
        entry_type, venue = _published(paper, known.get("arxiv"))
        return cls(
            paper=listed,
            key=key,
            type=entry_type,
            authors=paper.authors,
            families=paper.families,
            more_authors=paper.more_authors,
            venue=venue,
            year=_year(paper),
            arxiv=known.get("arxiv"),
            doi=known.get("doi") or paper.anthology_doi,
            url=ids.url_of(paper.id),
            missing=[name for name in ("authors", "title") if not getattr(paper, name)],
        )


class Bibliography(Page[Entry]):
    """Entries, in the order in which the papers were named."""


def bibliography(
    graph: Reader, *papers: Annotated[str, About("Ids, titles or short names.", alias="paper")]
) -> Bibliography:
    """Make BibTeX entries, with your own keys if your library is loaded."""
    limits.check_range("The number of papers", len(papers), 0, limits.ITEMS)
    known = graph.papers(papers)
    taken = {name: find_paper(graph, name)[1] for name in papers if name not in known}
    wanted = list(dict.fromkeys(taken[name].id if name in taken else name for name in papers))
    details = graph.details(wanted)
    keys = dict(_keys(list(details.values())))
    items = [Entry.of(details[paper], keys[paper]) for paper in wanted]
    return Bibliography(
        **Window(len(items), 0).of(len(items)),
        items=items,
        taken_for=list(taken.values()),
        advice=list(_on_incomplete([entry for entry in items if entry.missing])),
    )


def _on_incomplete(entries: list[Entry]) -> Iterator[Advice]:
    def lacking(some: list[Entry]) -> str:
        keys = ", ".join(e.key for e in some[:_KEYS_LISTED]) + " and more" * bool(
            some[_KEYS_LISTED:]
        )
        return f"{count(len(some), 'entry lacks', 'entries lack')} authors or a title: {keys}."

    if public := [entry for entry in entries if ids.is_public(entry.paper.id)]:
        action = Action.of("fetch", papers=[entry.paper.id for entry in public], details=True)
        yield Advice.of("entries-bare", lacking(public), action)
    if others := [entry for entry in entries if not ids.is_public(entry.paper.id)]:
        finding = f"{lacking(others)} Fetching needs an arXiv id or DOI."
        yield Advice.of("entries-bare", finding, Action.of("same", first=others[0].paper.id))


def _keys(papers: list[PaperDetails]) -> Iterator[tuple[str, str]]:
    """The user's own keys take priority. BibTeX ignores case, so keys must differ in more."""
    own = {p.id: p.key for p in papers if p.key and _USABLE_KEY.fullmatch(p.key)}
    used = set()
    for paper in sorted(papers, key=lambda paper: (paper.id not in own, paper.id)):
        base = own.get(paper.id) or _key(paper)
        choices = (f"{base}-{number}" if number > 1 else base for number in counting(1))
        key = next(choice for choice in choices if choice.lower() not in used)
        used.add(key.lower())
        yield paper.id, key


def _key(paper: PaperDetails) -> str:
    """Make a key such as "devlin2019bert". With no author, the title's first word comes first."""
    paper = _by_evidence(paper)
    title = [word for word in words(paper.title or "") if word.isascii() and word not in _WEAK]
    author = "".join(words(surname(paper.authors[0]))) if paper.authors else ""
    author = re.sub(r"[^a-z\d]", "", author)
    if not author and not title:
        return re.sub(r"[^a-z\d.]", "", paper.id.lower())[:30]
    lead, *rest = [author, *title] if author else title
    return f"{lead}{_year(paper) or ''}{''.join(rest[:1])}"


def _by_evidence(paper: PaperDetails) -> PaperDetails:
    """Take what the sources agree on, or else the preprint. The user's own entry stays as it is."""
    if paper.key:
        return paper
    said: dict[str, object] = {}
    if version := paper.published:
        said = {"venue": version.venue, "year": version.year or paper.year}
    elif month := ids.arxiv_month(paper.ids):
        said = {"venue": None, "year": int(month[:4])}
    lists = [one for one in paper.authorships if one.support >= AGREED] or paper.authorships
    if best := max(lists, key=lambda one: _backing(one, paper), default=None):
        said |= {"authors": best.names, "more_authors": best.is_cut}
    return paper.model_copy(update=said)


def _backing(one: Authorship, paper: PaperDetails) -> tuple[int, int, bool]:
    """A list that was cut short supports the longer ones that start like it.

    The authors of a published paper may differ from its preprint's, so its own citers decide.
    """
    ours = list(map(family_key, one.names))
    shorter = (
        other for other in paper.authorships if other.is_cut or len(other.names) in (10, len(ours))
    )
    fitting = [o for o in shorter if list(map(family_key, o.names)) == ours[: len(o.names)]]
    in_print = sum(other.in_print for other in fitting) if paper.published else 0
    return in_print, sum(other.support for other in fitting), not one.is_cut


def _year(paper: PaperDetails) -> int | None:
    named = years_in(paper.venue or "")
    return next((year for year in named if 0 < year - (paper.year or 0) < 3), paper.year)


def _published(paper: PaperDetails, arxiv: str | None) -> tuple[str, str | None]:
    """Return the entry type and venue. A preprint is an article, so styles print its number."""
    venue = _MONTH_NUMBER.sub("", paper.venue or "")
    if not venue or _PREPRINT.search(venue):
        if paper.entry_type in ("book", "phdthesis", "techreport") and not arxiv:
            return paper.entry_type, None
        return ("article", f"arXiv preprint arXiv:{arxiv}") if arxiv else ("misc", venue or None)
    if _JOURNAL.search(venue) and not re.search("(?i)conference", venue):
        return "article", venue
    if paper.entry_type == "incollection":
        return "incollection", venue
    if _MEETING.search(venue) or paper.entry_type in ("inproceedings", "conference"):
        return "inproceedings", venue
    has_doi = any(name.startswith(("doi:", "pmid:")) for name in paper.ids)
    return "article" if paper.entry_type == "article" or has_doi else "misc", venue
