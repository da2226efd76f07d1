"""The terms by which a paper or a node is found, besides the words of its name."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from citewalk.graph.model.ids import arxiv_month
from citewalk.graph.model.people import id_term, read_byline
from citewalk.graph.model.person_names import read_name
from citewalk.graph.model.text import fold, initials, short_names, squash, words
from citewalk.graph.vocabulary import word_set

FILLERS = word_set("title-fillers")
_PARTS = re.compile(r"\d+|\D+")
_DIGITS = re.compile(r"\d+")
MIXED = re.compile(r"[^\d ]\d|\d[^\d ]")
PHRASE_END = re.compile(r"[:?] | (?:for|via|with|using|in|by|from|on) ")
JOINING = re.compile(r"^(?:An?|The) | (?:an?|and|of|the|to) ")


Searchable = tuple[str, str | None, int | None, str, str | None]
"""What a search reads of a paper: its id, title, year, `people.byline_of` and abstract."""


def parts(text: str) -> list[str]:
    """Split into words, and letters from digits, so that "SQuAD 1.1" finds "SQuAD1.1"."""
    said = words(text)
    return said if "".join(said).isalpha() else [p for word in said for p in _PARTS.findall(word)]


def title_initials(title: str) -> list[str]:
    """The initials of the title's first and last phrase, where titles name what is new.

    >>> title_initials("High-Resolution Image Synthesis with Latent Diffusion Models")
    ['hris', 'ldm']
    """
    first, *rest = PHRASE_END.split(title)
    return [
        letters
        for phrase in (first, *rest[-1:])
        if 0 < phrase.count(" ") < 8 and 2 < len(letters := initials(JOINING.sub(" ", phrase))) < 8
    ]


def initials_term(letters: str) -> str:
    """The leading 0 avoids a clash with word terms, which never mix digits and letters."""
    return f"0{letters}"


def further_terms(name: str, texts: Iterable[str | None] = ()) -> str:
    """The `parts` of the texts, and of the name too if it has a word such as "GPT3"."""
    said = fold(" ".join(filter(None, texts)))
    if MIXED.search(own := fold(name)):
        said += f" {own}"
    return " ".join(filterfalse(FILLERS.__contains__, _DIGITS.sub(r" \g<0> ", said).split()))


def initials_terms(title: str) -> str:
    return " ".join(map(initials_term, title_initials(title)))


def short_terms(title: str) -> str:
    return " ".join(map(squash, short_names(title)))


def author_terms(byline: str) -> str:
    authors = read_byline(byline)
    ids = (id_term(one) for author in authors for one in author.ids)
    return " ".join(filter(None, [*(read_name(author.name).term for author in authors), *ids]))


def searched_as(paper: Searchable) -> tuple[str, str, str]:
    """The title's words, its short names, and all further terms.

    The terms include the paper's years, so that "Vaswani 2017" finds it.
    """
    name, title, year, byline, abstract = paper
    title, texts = title or "", [*(author.name for author in read_byline(byline)), abstract or ""]
    if any(texts):
        texts += [str(year or ""), (arxiv_month([name]) or "")[:4]]
    terms = initials_terms(title), author_terms(byline), further_terms(title, texts)
    return fold(title), short_terms(title), " ".join(filter(None, terms))
