"""The terms by which a paper or a node is found, besides the words of its name."""

import re
from collections.abc import Iterable

from citewalk.graph.model.text import initials, words

FILLERS = frozenset("a an and as at by for from in is of on the to via with".split())  # noqa: SIM905
_PARTS = re.compile(r"\d+|\D+")
_SUBTITLE = re.compile(r"[:?]| (?:for|via|with|using|in|by|from|on) ", re.IGNORECASE)


def parts(text: str) -> list[str]:
    """The words, with letters and digits apart, so that "SQuAD 1.1" finds "SQuAD1.1"."""
    found = words(text)
    if "".join(found).isalpha():
        return found
    return [part for word in found for part in _PARTS.findall(word)]


def title_initials(title: str) -> str:
    """Of the title's first phrase, if that has several words.

    >>> title_initials("Model-Agnostic Meta-Learning for Fast Adaptation")
    'maml'
    """
    phrase = [w for w in _SUBTITLE.split(title, 1)[0].replace("-", " ").split() if w not in FILLERS]
    return initials(" ".join(phrase)) if 1 < len(phrase) < 8 else ""


def initials_term(letters: str) -> str:
    """No word looks like it, since words' terms have their letters and digits apart."""
    return f"0{letters}"


def further_terms(name: str, texts: Iterable[str | None] = ()) -> str:
    found = parts(" ".join(filter(None, (name, *texts))))
    return " ".join(sorted(set(found).difference(words(name), FILLERS)))


def paper_terms(title: str | None, authors: Iterable[str], abstract: str | None) -> str:
    letters = title_initials(title or "")
    terms = further_terms(title or "", (*authors, abstract))
    return f"{initials_term(letters)} {terms}".strip() if letters else terms
