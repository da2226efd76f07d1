"""Suggests missing references: works cited by "peers", the papers with similar reference lists."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from math import exp, fsum, log, log1p
from typing import NamedTuple

from pydantic import Field
from rapidfuzz import fuzz

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.dates import months_after
from citewalk.graph.model.name_matching import stems
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import weight
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count, fold
from citewalk.graph.questions.review.references import ALIKE, References
from citewalk.graph.questions.search.sentences import Hit, ubiquity
from citewalk.graph.stores.reader import Reader

_MOST_CITERS = 3_000
_SHORTLIST, _PEERS, _CANDIDATES = 400, 60, 300
_RARITY, _LENGTH, _NEARNESS = 2, 0.3, 1.5
"""Exponents for a shared reference's rarity, a peer's number of references, and its likeness."""
_TITLE, _OWN_VOTE = 6, 1.5
_VOTES, _SUBJECT, _BEHIND, _CITERS, _AGE = 1.2, 4.4, 0.7, 0.13, -0.33
"""A logistic fit to hidden references. A work is "behind" the references that cite it."""
_ON_ITS_SUBJECT = 0.3
"""A work that everyone cites is suggested only if this much of its title is in the paper's."""


class Suggestion(Model):
    paper: PaperRef
    score: float
    reason: str
    cited_by_peers: int = Field(description="How many papers with similar references cite it.")


class _Subject(NamedTuple):
    title: set[str]
    abstract: set[str]

    def shares(self, texts: Mapping[str, str | None]) -> dict[str, float]:
        """Measure how much of each text is in the paper's words. Common words weigh less."""
        said = {name: stems(text or "") for name, text in texts.items()}
        uses = Counter(stem for found in said.values() for stem in found)
        rarity = {stem: log(1 + len(said) / n) for stem, n in uses.items()}
        ours = {stem: 1 + (stem in self.title) for stem in self.title | self.abstract}
        return {
            name: fsum(rarity[stem] * ours.get(stem, 0) for stem in found)
            / (2 * fsum(map(rarity.__getitem__, found)) + 10)
            for name, found in said.items()
        }


def suggest(
    graph: Reader,
    cited: References,
    about: tuple[str | None, str | None],
    own: Collection[str],
    as_of: str,
) -> Iterator[Suggestion]:
    """Yield suggestions, the best first. `about` is the paper's title and abstract.

    The paper itself under a similar title is skipped, as are papers from its month or later.
    """
    subject = _Subject(*(stems(text or "") for text in about))
    peers, shared = _peers(graph, cited, subject, own)
    lists = graph.neighbours(peers, "references")
    purposes = graph.purposes(peers, "references")
    votes, voters = defaultdict[str, float](float), Counter[str]()
    for peer, likeness in peers.items():
        votes[peer] += likeness * _OWN_VOTE
        for name in lists[peer]:
            votes[name] += likeness * weight(purposes.get((peer, name), ())) ** 0.5
        voters.update(lists[peer])
    known = cited.ids
    likely = sorted(votes.keys() - known - set(own), key=lambda name: (-votes[name], name))
    papers = graph.papers(likely[:_CANDIDATES])
    alike = subject.shares({name: paper.title for name, paper in papers.items()})
    whole, is_current = sum(peers.values()), as_of >= date.today().isoformat()
    behind = Counter(name for its in graph.neighbours(known, "references").values() for name in its)
    everywhere = ubiquity(graph)

    def odds(paper: Paper) -> float:
        age = max(0, months_after(as_of, paper.appeared)) if paper.appeared else 120
        return exp(
            _VOTES * log(votes[paper.id] / whole + 0.01)
            + _SUBJECT * alike[paper.id]
            + _BEHIND * log1p(behind[paper.id])
            + _CITERS * log1p(paper.citers)
            + _AGE * log(age + 6)
        )

    scores = {
        name: odds(paper)
        for name, paper in papers.items()
        if (is_current or not paper.appeared or months_after(paper.appeared, as_of) < 0)
        and (paper.citers < everywhere or alike[name] > _ON_ITS_SUBJECT)
        and fuzz.ratio(fold(paper.title or "?"), fold(about[0] or "")) < ALIKE
    }
    most_alike = f"{count(len(peers), 'paper')} most like it"
    for name in sorted(scores, key=lambda name: (-round(scores[name], 6), name)):
        if not cited.has(papers[name]) and not cited.may_have(graph, papers[name]):
            reasons = (
                voters[name] and f"cited by {voters[name]} of the {most_alike}",
                behind[name] and f"cited by {behind[name]} of its references",
                name in peers and f"shares {count(shared[name], 'reference')} with it",
            )
            yield Suggestion(
                paper=PaperRef.of(papers[name]),
                score=round(scores[name], 6),
                reason="; ".join(reason for reason in reasons if isinstance(reason, str)),
                cited_by_peers=voters[name],
            )


def by_subject(
    hits: Sequence[Hit], cited: References, own: Collection[str], as_of: str
) -> Iterator[Suggestion]:
    """For a draft that has an abstract, and next to no references yet."""
    for paper, score, _, why in hits:
        is_earlier = not paper.appeared or months_after(paper.appeared, as_of) <= 0
        if is_earlier and paper.id not in own and not cited.has(paper):
            yield Suggestion(paper=PaperRef.of(paper), score=score, reason=why, cited_by_peers=0)


def _peers(
    graph: Reader, cited: References, subject: _Subject, own: Collection[str]
) -> tuple[dict[str, float], Counter[str]]:
    """Return each peer's weight and number of shared references. Rare references weigh more."""
    references = {
        p.id: p for found in cited.papers.values() for p in found if 0 < p.citers <= _MOST_CITERS
    }
    citers, size = graph.neighbours(references, "citers"), graph.counts().papers
    overlap, shared = defaultdict[str, float](float), Counter[str]()
    for name in sorted(references):
        rarity = log(1 + size / 10 / references[name].citers) ** _RARITY
        for citer in citers[name]:
            overlap[citer] += rarity
        shared.update(citers[name])
    near = sorted(overlap.keys() - own, key=lambda name: (-overlap[name], name))[:_SHORTLIST]
    papers = graph.papers(near)
    alike = subject.shares({name: paper.title for name, paper in papers.items()})
    likeness = {
        name: overlap[name] / (paper.references + 10) ** _LENGTH * (1 + _TITLE * alike[name])
        for name, paper in papers.items()
    }
    best = sorted(likeness, key=lambda name: (-likeness[name], name))[:_PEERS]
    return {name: likeness[name] ** _NEARNESS for name in best}, shared
