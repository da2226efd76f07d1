"""Reading a number out of a score as people write it."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Literal

Direction = Literal["higher", "lower", "unknown"]

_SCORE = re.compile(
    r"""
    [~≈]?\ ?
    (?P<number>[-+]?(?:\d+(?:[.,']\d+|\ \d{3}(?!\d))*|[.,]\d+))\.?
    (?P<exponent>e[-+]?\d+)?
    (?:\ ?(?P<scale>[kKmMBGT]|(?i:thousand|million|billion))(?![A-Za-z]))?
    (?:\ ?(?:%+|x|°|(?P<unit>(?i:db|[mc]m|m?s|sec|[kmg]b|fps|hz|px))(?:/[a-z]+)?))?
    (?:\ ?(?:±|\+/?-|\\?pm)\ ?(?P<spread>\d*[.,]?\d+(?:e[-+]?\d{1,3})?)\ ?(?:%|[a-zA-Z]{1,3})?)?
    (?:\ ?(?:\([^()]*\)|\[[^][]*\]))?
    [ .%]*
    """,
    re.VERBOSE | re.ASCII,
)
_PLAIN = re.compile(r"\d{1,20}(?:\.\d{1,20})?", re.ASCII)
_DECORATION = re.compile(r"\\textbf|[*_`${}†‡§↑↓¹²³]")
_SPACED_POINT = re.compile(r"(?<=\d) \.(?=\d)|(?<=\d)\. (?=\d)")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ".,"}
_LONGEST_SCORE = 200

_SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "g": 9, "billion": 9, "t": 12}
_SCALE_IN_NAME = re.compile(r"\(([KMBGT])\)|\b([MGT])(?i:-?flops?|macs?)\b|(?i:(million|billion))")
_UNITS = {
    **{unit: ("time", power) for unit, power in (("ms", -3), ("s", 0), ("sec", 0))},
    **{unit: ("length", power) for unit, power in (("mm", -3), ("cm", -2))},
    **{unit: ("bytes", power) for unit, power in (("kb", 3), ("mb", 6), ("gb", 9))},
    **dict.fromkeys(("fps", "hz"), ("frequency", 0)),
}
"""What each unit measures, and its power of ten."""
_UNIT_IN_NAME = re.compile(rf"(?i)[(\[]({'|'.join(_UNITS)})[)\]]")
_COUNTED = re.compile(r"param|flop|mac|size|token|sample|weight|step", re.IGNORECASE)


def read_number(raw: str, metric: str = "", *, decimal_comma: bool = False) -> float | None:
    """The one number that a score states, or None.

    `decimal_comma` says how the file writes fractions, which decides "1,514". A scale that the
    metric's name already states is not applied again.

    >>> [read_number(raw) for raw in ("91.5%", "0.65±0.01", "~257M", "82,5", "39.4 / 41.8")]
    [91.5, 0.65, 257000000.0, 82.5, None]
    >>> read_number("1.2B", "Params (M)")
    1200.0
    """
    if not decimal_comma and _PLAIN.fullmatch(raw):
        return float(raw)
    if not (match := _match(raw)) or not (digits := _digits(match["number"], decimal_comma)):
        return None
    value = float(digits + (match["exponent"] or ""))
    if match["scale"] and math.isfinite(value):
        value = _shifted(value, _power(match["scale"], metric))
    return value + 0.0 if math.isfinite(value) else None


def in_units(raw: str, metric: str) -> float | None:
    """The score in plain units, after applying any scale in the metric's name.

    >>> in_units("25", "Params (M)"), in_units("1.2B", "Params (M)"), in_units("4.1", "GFLOPs")
    (25000000.0, 1200000000.0, 4100000000.0)
    """
    value = read_number(raw, metric)
    return None if value is None else _shifted(value, _power_in(metric))


def unit_of(raw: str) -> str | None:
    """The unit after a score's number, such as "ms" in "20 ms"."""
    match = None if raw[-1:].isdigit() else _match(raw)
    return match["unit"].lower() if match and match["unit"] else None


def unit_in(metric: str) -> str | None:
    """The unit in a metric's name, such as "ms" in "Latency (ms)"."""
    return match[1].lower() if (match := _UNIT_IN_NAME.search(metric)) else None


def power_between(unit: str, target: str) -> int | None:
    """The power of ten that takes a number from one unit to another, if there is one.

    >>> power_between("s", "ms"), power_between("s", "fps")
    (3, None)
    """
    (kind, power), (wanted, other) = (_UNITS.get(name, (name, 0)) for name in (unit, target))
    return power - other if kind == wanted else None


def decimal_mark(raw: str) -> Literal[".", ",", "either"] | None:
    """The decimal mark in a score. It is `either` for "1,514" and "1.514"."""
    if not (match := _match(raw)):
        return None
    number = match["number"]
    marks = [mark for mark in number if mark in ".,"]
    if not marks:
        return None
    if len(marks) == 1 and _GROUPED[marks[0]].fullmatch(number):
        return "either"
    is_fraction = marks.count(marks[-1]) == 1
    return "," if (marks[-1] == ",") == is_fraction else "."


def rounding_of(raw: str, value: float) -> float:
    """How far a number may be from this score, and still round to it.

    >>> [rounding_of(raw, read_number(raw)) for raw in ("88", "88.0%", "1.5M")]
    [0.5, 0.05, 50000.0]
    """
    if _PLAIN.fullmatch(raw):
        return 0.5 * 10.0 ** -len(raw.partition(".")[2])
    digits = int(re.sub(r"\D", "", match["number"])) if (match := _match(raw)) else 0
    return abs(value) / digits / 2 if digits else 0.0


def decimals_of(raw: str, value: float) -> int:
    """The number of decimal places to which the score is written.

    >>> [decimals_of(raw, read_number(raw)) for raw in ("88", "0.130", "1.5e-3", "0.0")]
    [0, 3, 4, 1]
    """
    margin = rounding_of(raw, value)
    return max(0, round(-math.log10(2 * margin))) if margin else 0


def has_scale(raw: str, metric: str) -> bool:
    """Whether the cell or the metric's name says thousands, millions or more."""
    return bool(_power_in(metric) or ((match := _match(raw)) and match["scale"]))


def rescaled(raw: str, value: float, power: int) -> tuple[float, str]:
    """Multiply a score by a power of ten. The text keeps its precision and its error bar.

    >>> rescaled("0.130 ± 0.021", 0.13, 2), rescaled("91.5%", 91.5, -2)
    ((13.0, '13.0 ± 2.1'), (0.915, '0.915'))
    """
    numbers = [f"{value:.{decimals_of(raw, value)}f}"]
    if (match := _match(raw)) and match["spread"]:
        numbers.append(match["spread"].replace(",", "."))
    texts = (f"{Decimal(number).scaleb(power):f}" for number in numbers)
    return _shifted(value, power), " ± ".join(texts)


def _match(raw: str) -> re.Match[str] | None:
    if len(raw) > _LONGEST_SCORE:
        return None
    text = unicodedata.normalize("NFKC", _DECORATION.sub("", raw))
    text = " ".join(text.replace("\N{MINUS SIGN}", "-").split())
    text = re.sub(r"(?<=\d)E(?=[-+]?\d)", "e", _SPACED_POINT.sub(".", text))
    return _SCORE.fullmatch(text)


def _digits(number: str, decimal_comma: bool) -> str | None:
    """The number in Python's spelling, or None if its separators make no sense."""
    number = re.sub(r"[ '](?=\d{3}(?!\d))", "", number)
    if "'" in number:
        return None
    for group, point in (".,", ",.") if decimal_comma else (",.", ".,"):
        whole, _, fraction = number.partition(point)
        if not set(fraction) & set(".,") and (
            group not in whole or _GROUPED[group].fullmatch(whole)
        ):
            return f"{whole.replace(group, '')}.{fraction or 0}"
    return None


def _power(scale: str, metric: str) -> int:
    if scale == "m" and metric and not _COUNTED.search(metric):
        return 0  # Here "m" means metres or minutes.
    return _SCALES[scale.lower()] - _power_in(metric)


def _power_in(metric: str) -> int:
    named = _SCALE_IN_NAME.search(metric)
    return _SCALES[next(filter(None, named.groups())).lower()] if named else 0


def _shifted(value: float, power: int) -> float:
    """Shift the decimal exponent. Multiplying would turn 4.1 billion into 4099999999.9999995."""
    mantissa, _, exponent = f"{value:.15e}".partition("e")
    return float(f"{mantissa}e{int(exponent) + power}") if power else value
