"""What a metric's name says: which way is better, and whether it measures quality at all."""

import re
from collections.abc import Collection
from functools import lru_cache

from citewalk.graph.model.scores import has_scale, read_number
from citewalk.graph.model.text import fold, metric_key, squash
from citewalk.graph.vocabulary import any_of

SURE, LIKELY, USUAL, HINT = 3.0, 1.5, 1.25, 1.0
"""How firmly a name gives a direction. A weight below `USUAL` needs other evidence as well."""


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b")


_SIZES = r"[mk]?params?|parameters?|[gmt]?flops?|[gm]?macs|madds"
_HIGHER = any_of("higher-is-better")
_GOOD, _BAD = any_of("good-outcomes"), any_of("bad-outcomes")
_MEASURE = _words(f"(?P<lower>{any_of('lower-is-better')}|{_SIZES})|{_HIGHER}")
# Everyday words are weaker evidence, since a subtask or a setting may have the same name.
_EVERYDAY = _words(f"(?P<lower>{_BAD}|{any_of('spent-resources')})|{_GOOD}")
_HINTED = _words(f"(?P<lower>{any_of('hints-of-lower')})|scores?")
# These acronyms mostly stand for an error, error rate or distance, but only in upper case.
_ERROR_ACRONYM = re.compile(r"(?<![A-Z])(?:[A-Z]{2,4}E|[A-Z]ER|[CHF]D|SAD|MAD|MR)(?![A-Za-z])")
_STATED = re.compile(r"(?i)(?P<lower>↓|(?:lower|smaller|less)\W+(?:is\W+)?better)|↑|higher\W+is")
_CONDITION = re.compile(r"(?i)(?<=.)\b(?:at\b(?![ _-]*\d)|(?:over|on|for|with|until|under|vs)\b)")
_DIVIDED = re.compile(r"(?<!bits)(?<!bit) per .*")
_OPPOSITE = re.compile(r"(?i)(?:neg|negative|negated|minus|inverse)[ _]|(?P<one>1(?:00)?) ?[-/] ?")
_NEGATION = re.compile(r"\b(?:non|no|not|zero|without) $")
_LESS_OF = re.compile(rf" (?:{any_of('reduction-words')})\b")
_SPREAD_OF = re.compile(rf" (?:{any_of('spread-words')})\b")
# A participle after a bad outcome may reverse its direction, as in "Errors fixed".
_DONE_TO = re.compile(r" (?!normali|weight|averag|align|squar|scal|mask|mix|us|speed)\w{2,}ed\b")
_EFFORT = re.compile(
    rf"(?:\w+ ){{0,2}}(?:{any_of('effort-words')}) (?:to|until|before|between) (?P<event>.+)"
)
_GOAL = _words(f"{_HIGHER}|{_GOOD}|{any_of('goal-words')}")
_MISHAP = _words(rf"{_BAD}|errors?|disengagements?|interventions?|exhaustion")
_PER_SECOND = re.compile(r"(?i)[a-z] ?(?:/ ?|[ _]per[ _])s(?:ec(?:ond)?)?\b")
# An attacker wants these higher and a defender wants them lower, so the name is only a hint.
_TWO_SIDED = _words(r"attacks? success|jailbreak\w*|evasion|fooling")
_COST = _words(f"{_SIZES}|{any_of('cost-metrics')}")
_SETTING = _words(any_of("setting-metrics"))
_SHARE = _words(any_of("share-metrics"))
_SCALE = r"(?: (?:[kmbg]|in|millions?|billions?))*"
_QUANTITIES = {
    "parameters": re.compile(
        rf"(?:(?:number of|num|no|n|total) )?m?param(?:eter)?s?(?: count)?{_SCALE}"
    ),
    "flops": re.compile(rf"[mgt]? ?flops?{_SCALE}"),
}
_FEWEST_PARAMETERS = 10_000
_SUMS_UP = re.compile(r"\b(?:(?:macro |micro )?(?:avg|average|overall|mean)|^all$|^total$)\b")


@lru_cache(maxsize=10_000)
def leaning(metric: str) -> float:
    """How firmly the name says that higher (above 0) or lower (below 0) is better.

    The last measure in the name decides. A condition, such as FPR in "TAR @ FPR", is ignored.

    >>> [leaning(name) for name in ("Error detection F1", "Top-1 Error", "Laptop (Acc)", "Face")]
    [3.0, -3.0, 1.5, 0.0]
    >>> [leaning(name) for name in ("Time to accuracy", "Time saved", "Distance walked")]
    [-1.5, 1.25, -1.0]
    """
    if stated := _STATED.search(metric):
        return SURE * _sign(stated)
    parts = re.split(r"[([]", metric.replace("@", " at ").lstrip("( "))
    if effort := _EFFORT.fullmatch(_spaced(parts[0])):
        event = effort["event"]
        return LIKELY if _MISHAP.search(event) else -LIKELY if _GOAL.search(event) else -HINT
    head, *remarks = (_CONDITION.split(part)[0] for part in parts)
    by_head = _of_phrase(head)
    by_remarks = _of_phrase(" ".join(remarks)) if abs(by_head) < SURE else 0.0
    if abs(by_remarks) == SURE:
        return LIKELY * by_remarks / SURE
    if not by_head and _PER_SECOND.search(metric):
        return USUAL
    if _TWO_SIDED.search(fold(head)):
        return HINT * by_head / SURE
    return (
        by_head
        or HINT * _sign(_last(_HINTED, _spaced(head)))
        or (-HINT / 2 if _ERROR_ACRONYM.search(head) else 0.0)
    )


@lru_cache(maxsize=10_000)
def is_setting(metric: str) -> bool:
    """Whether the metric describes the model or experiment, as a size or a noise level does."""
    name = _spaced(metric.partition("(")[0].replace("\N{GREEK SMALL LETTER SIGMA}", "sigma"))
    if last := _last(_MEASURE, name):
        return bool(_COST.fullmatch(last[0]))
    return bool(_COST.search(name) or _SETTING.search(name))


def quantity(name: str) -> str:
    """A key for what a metric measures. All spellings of parameters share one, as do FLOPs.

    >>> [quantity(name) for name in ("#Params (M)", "Number of params", "GFLOPs", "Top 1")]
    ['parameters', 'parameters', 'flops', 'top1']
    """
    known = (what for what, spellings in _QUANTITIES.items() if spellings.fullmatch(fold(name)))
    return next(known, squash(metric_key(name)))


def is_in_millions(raw: str, metric: str) -> bool:
    """Whether a count of parameters has no scale and is too small to be meant literally."""
    if quantity(metric) != "parameters" or has_scale(raw, metric):
        return False
    return 0 < (read_number(raw) or 0) < _FEWEST_PARAMETERS


def is_share(metric: str) -> bool:
    """Whether people write this metric both as a fraction and as a percentage."""
    return "%" in metric or bool(_SHARE.search(_spaced(metric.replace("@", " at "))))


def is_average(metric: str, others: Collection[str]) -> bool:
    """Whether the metric summarises the others: "Avg", or "SDR (avg)" beside "SDR (bass)"."""
    rest, found = _SUMS_UP.subn("", fold(metric))
    measure = set(rest.split())
    return bool(found) and (
        not measure
        or sum(measure < set(fold(name).split()) for name in others if name != metric) > 1
    )


def _spaced(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=\d)", " ", fold(text))


def _of_phrase(phrase: str) -> float:
    """The leaning of the phrase's last measure, adjusted for words such as "non" or "reduction"."""
    text = _DIVIDED.sub("", _spaced(phrase))
    if (less := _LESS_OF.search(text)) and (before := _of_phrase(text[: less.start()])):
        # In "Loss-free accuracy", another measure follows.
        return _of_phrase(text[less.end() :]) or -before
    sure, everyday = _last(_MEASURE, text), _last(_EVERYDAY, text)
    if not (found := sure or everyday):
        return 0.0
    sign, rest = _sign(found), text[found.end() :]
    if opposite := _OPPOSITE.match(phrase):
        # "1 - accuracy" is reversed. "1-shot accuracy" and F1 of the negative class are not.
        is_next = text[: found.start()].strip() == opposite["one"]
        is_class = sign > 0 and is_share(found[0])
        if is_next if opposite["one"] else found.start() and not is_class:
            sign = -sign
    elif sign < 0 and _NEGATION.search(text, 0, found.start()):
        sign = 1
    if sign > 0 and _SPREAD_OF.search(rest):
        return -HINT
    is_in_doubt = (_sign(found) < 0 and _DONE_TO.match(rest)) or (
        everyday and everyday.start() >= found.end() and _sign(everyday) != _sign(found)
    )
    return sign * (HINT if is_in_doubt else SURE if sure else USUAL)


def _last(measures: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(reversed(list(measures.finditer(text))), None)


def _sign(match: re.Match[str] | None) -> int:
    return 0 if not match else -1 if match["lower"] else 1
