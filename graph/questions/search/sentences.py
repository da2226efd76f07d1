"""Ranks papers for a sentence: by any of its words, by citers, and by the best hits' references."""

import re
from collections import Counter, defaultdict
from functools import cache
from math import log1p
from typing import NamedTuple

from rapidfuzz import fuzz

from citewalk.graph.model.papers import Paper
from citewalk.graph.model.terms import FILLERS, parts
from citewalk.graph.model.text import count, fold, words
from citewalk.graph.names.spelling import forms, terms_fitting
from citewalk.graph.questions.search.meaning import Model
from citewalk.graph.stores.reader import Reader, Terms
from citewalk.graph.vocabulary import lines, word_set

_EMPTY = FILLERS | word_set("function-words") | word_set("question-words")
_DERIVED = re.compile(
    r"(?<=\w{5})(?:i[sz]ations?|ations?|ions?|ities|ity|ness|ively|ive|ally|al|ers?|ing|ed|es|s|e|y)$"
)
_A_SENTENCE = 30
_MOST_TERMS, _POOL, _VOTERS, _VOTED = 40, 400, 60, 100
_NEARLY_ITS_TITLE = 88


class _Weights(NamedTuple):
    """A paper's share of the best match's words counts 1."""

    citers: float
    votes: float
    sharpness: float  # How much more a better match's votes count.
    obscurity: float  # How much the votes for a famous paper are discounted.
    title: float = 0.4
    meaning: float = 3.0


_BY_WORDS, _BY_MEANING = _Weights(0.09, 1.2, 5, 0.15), _Weights(0.15, 1.2, 10, 0.3)


class Hit(NamedTuple):
    paper: Paper
    score: float
    fit: float
    """How near its subject is to the text's, whatever its fame."""
    why: str


@cache
def _plain_phrases() -> list[tuple[str, re.Pattern[str]]]:
    pairs = (line.partition(": ") for line in lines("plain-phrases"))
    return [(terms, re.compile(rf"\b(?:{phrases})\b")) for terms, _, phrases in pairs]


def terms_of_art(text: str) -> list[str]:
    """The field's terms for what a sentence says in plain words. An abstract has its own.

    >>> terms_of_art("Telling birds apart from a few photos")
    ['few-shot']
    """
    typed = words(text)
    said = " ".join(typed) if len(typed) <= _A_SENTENCE else ""
    meant = (term for term, plain in _plain_phrases() if plain.search(said))
    return [term for term in meant if set(words(term)) - {*typed}]


def telling_terms(text: str) -> Terms:
    """The words that tell of the subject, in all their forms. A long text keeps its commonest."""
    typed = Counter(word for word in parts(text) if word not in _EMPTY)
    if len(typed) < 3:  # It may be a title such as "Attention Is All You Need".
        typed = Counter(word for word in parts(text) if word not in FILLERS)
    stems = {_DERIVED.sub("", word): word for word, _ in reversed(typed.most_common(_MOST_TERMS))}
    return [[*forms(word), *[f"{stem}*"] * (len(stem) > 5)] for stem, word in sorted(stems.items())]


def ubiquity(graph: Reader) -> float:
    """A work with this many citers, such as Adam, is cited whatever the subject."""
    return max(30, 0.002 * graph.counts().citations)


def ranked(graph: Reader, text: str, model: Model | None = None) -> list[Hit]:
    typed, text = fold(text), " ".join([*terms_of_art(text), text])
    terms = telling_terms(text)
    matched = graph.with_any(terms, _POOL) if terms else {}
    if not matched:
        return []
    weights = _BY_MEANING if model else _BY_WORDS
    most, papers = max(matched.values()), graph.papers(matched)
    voters = list(matched)[:_VOTERS]
    references = graph.neighbours(voters, "references")
    fit = {name: weight / most for name, weight in matched.items()}
    votes, citing = _votes(fit, references, weights.sharpness)
    papers |= graph.papers(sorted(votes.keys() - papers, key=lambda n: (-votes[n], n))[:_VOTED])
    titles = {name: parts(paper.title or "") for name, paper in papers.items()}
    fitting = terms_fitting({word for title in titles.values() for word in title}, terms)
    titled = {name: _first_of_each(title, fitting) for name, title in titles.items()}
    for name, title in titles.items():
        length = len([word for word in title if word not in _EMPTY])
        fit[name] = fit.get(name, 0) + weights.title * len(titled[name]) / max(length, 1)
    if model:
        likeness = model.likeness(text, {name: paper.title or "" for name, paper in papers.items()})
        fit = {name: fit[name] + weights.meaning * likeness[name] for name in papers}
        voters = sorted(papers, key=lambda name: (-fit[name], name))[:_VOTERS]
        references |= graph.neighbours(set(voters) - references.keys(), "references")
        votes, citing = _votes(fit, {name: references[name] for name in voters}, weights.sharpness)
    everywhere = ubiquity(graph)
    papers = {
        n: paper
        for n, paper in papers.items()
        if paper.citers < everywhere or n in matched or titled[n]
    }
    telling = {
        name: votes[name] / (10 + p.citers) ** weights.obscurity for name, p in papers.items()
    }
    nearest = max(fit.values())
    strongest = max(telling.values()) or 1

    def hit(name: str, paper: Paper) -> Hit:
        title = fold(paper.title or "")
        is_its_title = fuzz.ratio(typed, title) >= _NEARLY_ITS_TITLE
        score = fit[name] + weights.citers * log1p(paper.citers) + 10 * is_its_title
        reasons = (
            "its title" if typed == title
            else "nearly its title" if is_its_title
            else f"its title has {', '.join(titled[name])}" if titled[name]
            else "its abstract or authors have some of the words" * (name in matched),
            citing[name] and f"cited by {count(citing[name], 'good match', 'good matches')}",
        )  # fmt: skip
        score += weights.votes * (telling[name] / strongest) ** 0.5
        return Hit(
            paper,
            round(score, 6),
            (max(0, fit[name]) / nearest) ** 4,
            "; ".join(map(str, filter(None, reasons))) or "a like meaning",
        )

    hits = (hit(name, paper) for name, paper in papers.items() if paper.title or name in matched)
    return sorted(hits, key=lambda one: (-one.score, one.paper.id))


def _votes(
    fit: dict[str, float], references: dict[str, list[str]], sharpness: float
) -> tuple[defaultdict[str, float], Counter[str]]:
    votes, citing = defaultdict[str, float](float), Counter[str]()
    for voter, cited in sorted(references.items()):
        citing.update(cited)
        for name in cited:
            votes[name] += max(0, fit[voter]) ** sharpness
    return votes, citing


def _first_of_each(title: list[str], fitting: dict[str, set[int]]) -> list[str]:
    """The title's first word for each term that it has."""
    firsts, seen = [], set[int]()
    for word in filter(fitting.__contains__, title):
        if not seen >= fitting[word]:
            firsts.append(word)
            seen |= fitting[word]
    return firsts
