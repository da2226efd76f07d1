"""The word forms and typos that a typed word may stand for.

Queries are expanded here because SQLite and Neo4j would each stem and fuzz in their own way, and
both must find the same papers.
"""

import re
from collections.abc import Collection, Sequence
from string import ascii_lowercase

from citewalk.graph.model.terms import FILLERS, parts
from citewalk.graph.model.text import words
from citewalk.graph.stores.reader import Reader, Terms

_ENDING = re.compile(r"(?<=\w{3})(?:ies|es|(?<!s)s|ed|ing|e|y)$")
_ENDINGS = ("", "e", "s", "es", "ed", "ing", "y", "ies")
_SPELT_WITH_Z = re.compile(r"(?<=\w{3}[iy])[sz](?=ation|e[sdr]?$|ing$)")
_ACRONYM = re.compile(r"\([A-Z]+\)")
_ET_AL = re.compile(r"(?<=\w) et al\b")
_MOST_TERMS = 16
_EDITS_AT_ONCE = 400  # Lucene allows at most 1,024 clauses in a query.
_MOST_TYPOS = 3


def forms(word: str) -> list[str]:
    """List the word with other endings, and in British and American spelling.

    >>> {"modelling", "model", "models"} <= set(forms("modeling"))
    True
    """
    if len(word) < 4 or not word.isalpha():
        return [word]
    stem = _ENDING.sub("", word)
    single = stem[:-1] if stem[-1] == stem[-2] and word.endswith(("ed", "ing")) else stem
    found = [word, *(base + ending for base in (stem, single) for ending in _ENDINGS)]
    found += [single + single[-1] + ending for ending in ("ed", "ing")]
    respelt = [_SPELT_WITH_Z.sub(letter, word) for letter in "sz"]
    return list(dict.fromkeys(found + respelt))


def is_one_task(one: str, other: str) -> bool:
    """Whether two names differ only in the forms of their words, or by an acronym in brackets."""
    ours, theirs = (parts(_ACRONYM.sub("", name)) for name in (one, other))
    return len(ours) == len(theirs) and all(
        a in forms(b) or (min(len(a), len(b)) > 4 and (a.startswith(b) or b.startswith(a)))
        for a, b in zip(ours, theirs, strict=True)
    )


def terms_of(text: str, prefix: bool = False) -> list[list[str]]:
    typed = parts(_ET_AL.sub(" ", text))
    telling = list(dict.fromkeys([word for word in typed if word not in FILLERS] or typed))
    terms = [forms(word) for word in telling[:_MOST_TERMS]]
    if prefix and terms and terms[-1][0] == typed[-1]:
        terms[-1].append(f"{typed[-1]}*")
    return terms


def terms_fitting(said: Collection[str], terms: Terms) -> dict[str, set[int]]:
    """For each of the words that is a form of some of the terms, the places of those terms."""
    found: dict[str, set[int]] = {}
    for place, term in enumerate(terms):
        begun = (w for w in said if w.startswith(term[-1][:-1])) if term[-1].endswith("*") else ()
        for word in (*filter(said.__contains__, term), *begun):
            found.setdefault(word, set()).add(place)
    return found


def without_typos(graph: Reader, text: str, kinds: Sequence[str]) -> str | None:
    """Replace each word that is not in the index with a known word one edit away, if possible."""

    def is_known(word: str) -> bool:
        return any(graph.with_terms(kind, [forms(word)], 0)[0] for kind in kinds)

    typed = parts(_ET_AL.sub(" ", text))[:_MOST_TERMS]
    unknown = [word for word in typed if word not in FILLERS and not is_known(word)]
    if not 0 < len(unknown) <= _MOST_TYPOS:
        return None
    context = [[word] for word in typed if word not in unknown and word not in FILLERS]
    mended = {word: _mend(graph, word, context, kinds) for word in unknown}
    return " ".join(mended.get(w) or w for w in typed) if all(mended.values()) else None


def _mend(graph: Reader, word: str, context: list[list[str]], kinds: Sequence[str]) -> str | None:
    edits = _edits(word) if 3 < len(word) < 25 and word.isalpha() else []
    best: list[tuple[int, str]] = []
    for kind in kinds:
        for start in range(0, len(edits), _EDITS_AT_ONCE):
            some = edits[start : start + _EDITS_AT_ONCE]
            for hit in graph.with_terms(kind, [*context, some], 1, anywhere=False)[1]:
                best.append((hit.weight, min(set(some).intersection(words(hit.name)))))
    return max(best)[1] if best else None


def _edits(word: str) -> list[str]:
    """List the spellings with one letter deleted, swapped with the next, changed or added."""
    found = set()
    for place in range(len(word) + 1):
        before, after = word[:place], word[place:]
        found |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        found |= {before + c + rest for c in ascii_lowercase for rest in (after, after[1:])}
    return sorted(found - {word})
