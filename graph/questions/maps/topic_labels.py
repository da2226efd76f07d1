"""Labels each topic with the phrases that best describe its papers' titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from citewalk.graph.vocabulary import any_of, word_set

Phrase = tuple[str, ...]

_FUNCTION_WORDS, _GENERIC_WORDS = word_set("function-words"), word_set("generic-title-words")
_TOKEN = re.compile(r"[^\W_]+(?:[-'’.][^\W_]+)*|[^\w\s]")
_ADJECTIVE = re.compile(f"(?:{any_of('adjective-endings')})$")
_PREFIX = re.compile(r"\b(pre|multi|non|re|co|auto)-")
_MOST_WORDS = 3


@lru_cache(maxsize=20_000)
def _parts(token: str) -> Phrase:
    """Split "Vision-and-Language" into two words, but read "pre-training" as one."""
    joined = _PREFIX.sub(r"\1", token.lower())
    return tuple(_stem(part) for part in joined.split("-") if part != "and")


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    word = word.lower().replace("-", "")
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word


@lru_cache(maxsize=10_000)
def stems(title: str) -> tuple[str, ...]:
    found = (
        _stem(word) for word in _TOKEN.findall(title[:300]) if word.lower() not in _FUNCTION_WORDS
    )
    return tuple({word for word in found if len(word) > 1} - _GENERIC_WORDS)


@lru_cache(maxsize=1_000)
def phrases(title: str) -> Mapping[Phrase, tuple[str, bool]]:
    """List the runs of up to three words, each with its spelling and whether it ends a phrase.

    >>> list(phrases("Deep Networks for Speech Recognition").values())
    [('Speech', False), ('Speech Recognition', True), ('Recognition', True)]
    """
    tokens, found = _TOKEN.findall(title[:400]), {}
    is_break = [not token[0].isalnum() or token.lower() in _FUNCTION_WORDS for token in tokens] + [
        True
    ]
    for start in range(len(tokens)):
        for end in range(start + 1, start + _MOST_WORDS + 1):
            if is_break[end - 1]:
                break
            key = sum(map(_parts, tokens[start:end]), ())
            if len("".join(key)) > 1 and not _GENERIC_WORDS.issuperset(key):
                found[key] = " ".join(tokens[start:end]), is_break[end]
    return found


def labels(topics: Sequence[tuple[Sequence[str], Sequence[str]]], centre: str) -> list[str]:
    """Each topic is given as its papers' titles, the most important first, and its citers' titles.

    A good phrase is common in the topic, rare in the others, and complete. A phrase with the
    central paper's name is avoided, because it would suggest that the paper is in that topic.
    """
    shares = [_shares(own, followers) for own, followers in topics]
    everywhere, ends = defaultdict[Phrase, float](float), Counter[Phrase]()
    spellings = defaultdict[Phrase, Counter[str]](Counter)
    for share, (own, followers) in zip(shares, topics, strict=True):
        for phrase in share:
            everywhere[phrase] += share[phrase]
        for title in (*own, *followers):
            for phrase, (spelling, is_end) in phrases(title).items():
                spellings[phrase][spelling] += 1
                ends[phrase] += is_end

    def score(phrase: Phrase, share: float) -> float:
        titles = spellings[phrase].total()
        form = (0.22, 1, 1.25)[min(len(phrase), 3) - 1]
        form *= 0.1 if _ADJECTIVE.search(phrase[-1]) else 1
        form *= 0.3 if _stem(centre) in phrase else 1
        wholeness = min(1, 0.1 + 1.5 * ends[phrase] / titles) * min(1, titles / 3) ** 2
        return round(float(form * wholeness * share * (share / everywhere[phrase]) ** 1.3), 9)

    ranked = [sorted((-score(*entry), entry[0]) for entry in share.items()) for share in shares]
    chosen: list[list[Phrase]] = [[] for _ in topics]
    for place in sorted(range(len(topics)), key=lambda place: ranked[place][:1]):
        taken = {own[0] for own in chosen if own}
        free = [(-merit, phrase) for merit, phrase in ranked[place][:40] if phrase not in taken]
        chosen[place] = _choose(free, shares[place])
    return [_sentence([_spelled(spellings[phrase]) for phrase in own]) for own in chosen]


def _shares(own: Sequence[str], followers: Sequence[str]) -> dict[Phrase, float]:
    """A phrase found in only one title counts little. Citers' titles add no new phrases."""
    weights = [(place + 2) ** -0.6 for place in range(len(own))]
    shares = defaultdict[Phrase, float](float)
    for title, weight in zip(own, weights, strict=True):
        for phrase in phrases(title):
            shares[phrase] += weight / sum(weights)
    for title in followers:
        for phrase in sorted(shares.keys() & phrases(title).keys()):
            shares[phrase] += 0.5 / max(len(followers), len(own))
    holders = Counter(phrase for title in 3 * [*own] + [*followers] for phrase in phrases(title))
    return {
        phrase: share * (1 if holders[phrase] >= 6 else 0.3) for phrase, share in shares.items()
    }


def _choose(ranked: list[tuple[float, Phrase]], shares: Mapping[Phrase, float]) -> list[Phrase]:
    """Choose the best phrase, and a second if it is nearly as good and has different words."""
    chosen: list[Phrase] = []
    for score, part in ranked:
        needed = shares[part] * (0.6 if part[1:] else 0.3)  # Extends "machine" to a phrase.
        longer = (p for _, p in ranked if set(part) < set(p) and shares[p] >= needed)
        phrase = next(longer, part)
        if not chosen:
            chosen.append(phrase)
        elif score >= 0.36 * ranked[0][0] and (set(phrase) - _GENERIC_WORDS).isdisjoint(chosen[0]):
            return [*chosen, phrase]
    return chosen


def _spelled(spellings: Counter[str]) -> str:
    """Return the usual spelling, in lower case except for acronyms and names such as "ResNet"."""
    usual = min(spellings, key=lambda text: (-spellings[text], text.isupper(), text))
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), usual)


def _sentence(parts: list[str]) -> str:
    text = ", ".join(parts)
    return text[:1].upper() + text[1:] if re.split("[ -]", text)[0].islower() else text
