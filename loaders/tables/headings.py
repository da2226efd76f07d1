"""What a heading in a table of results says, whether the table is long or wide."""

import re

from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import fold
from citewalk.graph.vocabulary import any_of

METHOD = (
    "(?:method|model|system|approach|algorithm|detector|agent)s?(?: name| system)?",
    *("name", "run name", "model (?:type|version|id)", "architectures?", "networks?"),
    r"(?:run|experiment|submission|team|variant|checkpoint)s?(?: type| name)?",
)
"""Patterns for the folded heading of a column of methods, the surest first."""
_HYPERPARAMETER = re.compile(
    rf"(?:(?<!\d )\b(?:{any_of('hyperparameters')})"
    r"|^(?:cv |k ?)?(?:run|fold|trial|rep|repeat|repetition|replicate|split)s?"
    r"(?: (?:no|nr|num|number|idx|index))?"
    r"|^(?:[kn] ?)?(?:few ?)?shots?|^(?:num|number of|n) (?!param).+)$"
)
_CONDITION = re.compile(r"(?i)[([@]|\s(?:at|on|with|after|per)\s")
_DEVIATION = re.compile(
    r"\b(?:std?(?: ?dev(?:iation)?)|std|standard deviation|sd|s d|plus minus)\b(?! ?err)"
)
_OTHER_SPREAD = re.compile(rf"\b(?:{any_of('uncertainty-headings')})\b")
_PLUS_MINUS = re.compile(r"±|\+/?-")
_CAMEL_CASE = re.compile(r"(?<=[a-z\d])(?=(?:Std|SD|Mean|Avg)\b)")
_MEAN = re.compile(r"(?i)(?<![a-z])(?:mean|avg\.?|average)(?![a-z])|(?-i:(?:Mean|Avg)$)")
_DIRECTION = re.compile(r"(?i) ?\(? ?(?:([↑↓])|(higher|lower) is better) ?\)?")


def is_knob(heading: str) -> bool:
    """Whether a column's numbers were chosen and not measured, like a seed or a learning rate."""
    return bool(_HYPERPARAMETER.search(fold(_CONDITION.split(heading)[0])))


def is_spread(heading: str) -> bool:
    """Whether a column says how much a score varies: a deviation, error, interval or range."""
    is_other = heading.endswith(("__MIN", "__MAX")) or _OTHER_SPREAD.search(fold(heading))
    return bool(is_other) or deviation_of(heading) is not None


def deviation_of(heading: str) -> str | None:
    """For a column of standard deviations, the folded name of its score or "". Otherwise None.

    >>> [deviation_of(name) for name in ("test_acc_std", "SD (F1)", "±", "stderr", "F1 ± std")]
    ['test acc', 'f1', '', None, None]
    """
    before, *after = _PLUS_MINUS.split(heading, maxsplit=1)
    if after and fold(before) and _DEVIATION.search(fold(after[0])):
        return None  # The cells hold the score too.
    spelled = fold(_CAMEL_CASE.sub(" ", _PLUS_MINUS.sub(" plus minus ", heading)))
    rest, found = _DEVIATION.subn("", spelled)
    return " ".join(rest.split()) if found and not _OTHER_SPREAD.search(spelled) else None


def without_mean(heading: str) -> str:
    """
    >>> [without_mean(name) for name in ("acc_mean", "F1 (mean)", "Mean Accuracy", "mean")]
    ['acc', 'F1', 'Accuracy', '']
    """
    rest = re.sub(r"\( ?\)|(?<=[ _])[ _]", "", _MEAN.sub("", heading, count=1))
    return rest.strip(" _-/.,")


def with_deviation(score: str, deviation: str) -> str:
    """Join the two as in "84.5 ± 0.9". A score that has a deviation already is unchanged."""
    joined = f"{score} ± {_PLUS_MINUS.sub('', deviation).strip('() ')}"
    return joined if deviation and read_number(joined) is not None else score


def directed(heading: str) -> tuple[str, str | None]:
    """Split "WER ↓" into the metric's name and the direction "lower"."""
    if not (said := _DIRECTION.search(heading)):
        return heading, None
    direction = "higher" if (said[1] or said[2].lower()) in ("↑", "higher") else "lower"
    return _DIRECTION.sub(" ", heading).strip() or heading, direction
