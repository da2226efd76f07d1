"""The conditions of `--where`, which can test a result's settings or its scores."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.measures import is_in_millions, quantity
from citewalk.graph.model.nodes import Result, Score, setting_key
from citewalk.graph.model.records import Setting
from citewalk.graph.model.scores import (
    in_units,
    power_between,
    read_number,
    rescaled,
    unit_in,
    unit_of,
)
from citewalk.graph.model.text import shorten
from citewalk.graph.names.naming import checked

_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_COMPARISON = re.compile(r"(.*[^=<>\s]) ?([<>]=?) ?([^<>=]+)")
_EQUALITY = re.compile(r"([^=]*[^=!\s]) ?(!?=)(.*)")
_YES_OR_NO = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0", "✓", "✔", "✅"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", "✗", "✘", "❌"), False),
}


class Scored(Protocol):
    """A result, or its row in an answer."""

    scores: list[Score]
    config: dict[str, Setting]


class Stated(NamedTuple):
    """A setting or a score."""

    name: str
    raw: str
    value: float | None

    @classmethod
    def of(cls, name: str, raw: str) -> "Stated":
        return cls(name, raw, read_number(raw, name))

    @property
    def amount(self) -> float | None:
        """The number with any scale applied: 30 under "Params (M)" is 30,000,000."""
        if self.value is None:
            return None
        return in_units(f"{self.value!r}M" if self.is_in_millions else repr(self.value), self.name)

    @property
    def is_in_millions(self) -> bool:
        """Whether a bare number, such as 30 under "Params", is assumed to be in millions."""
        return is_in_millions(self.raw, self.name)


def stated_as(result: Scored, name: str) -> Stated | None:
    wanted = quantity(name)
    return next((said for said in all_stated(result) if quantity(said.name) == wanted), None)


def all_stated(result: Scored) -> Iterator[Stated]:
    yield from (Stated(score.metric, score.text, score.value) for score in result.scores)
    yield from (Stated.of(n, str(value)) for n, value in result.config.items() if value is not None)


@dataclass(frozen=True)
class Condition:
    name: str
    sign: str
    value: str

    @classmethod
    def read(cls, text: str) -> "Condition":
        text = checked(text).replace("≤", "<=").replace("≥", ">=")
        if (found := _COMPARISON.fullmatch(text)) and read_number(found[3]) is not None:
            return cls(*found.groups())
        if (found := _EQUALITY.fullmatch(text)) and found[1][-1] not in "<>":
            return cls(found[1], found[2], found[3].strip())
        raise InvalidInputError(
            "A filter is NAME=VALUE, such as Params=2.7B, or NAME!=VALUE, or compares with a "
            f"number, as in Params<30M. “{shorten(text)}” does not."
        )

    def __str__(self) -> str:
        return f"{self.name} {self.sign} {self.value}"

    @property
    def key(self) -> str:
        return setting_key(self.name, self.value)

    @property
    def is_comparison(self) -> bool:
        return self.sign in _ORDERS

    @property
    def mark(self) -> str:
        """How the condition reads in a sentence: "Ensemble" for a flag, or else "Data = JFT"."""
        is_flag = _YES_OR_NO.get(self.value.lower()) and not self.value[0].isdigit()
        return self.name if is_flag else f"{self.name} = {self.value}"

    def holds(self, result: Result) -> bool | None:
        """Return None if the result does not state the value, or has no number to compare."""
        if not (said := stated_as(result, self.name)):
            return self.sign == "=" if self.key in result.settings() else None
        amount, bound = said.amount, self._bound(said)
        if self.is_comparison:
            return None if amount is None or bound is None else _ORDERS[self.sign](amount, bound)
        answers = [_YES_OR_NO.get(text.lower()) for text in (said.raw, self.value)]
        is_equal = (
            setting_key(self.name, said.raw) == self.key
            or (amount is not None and amount == bound)
            or answers[0] is answers[1] is not None
        )
        return is_equal == (self.sign == "=")

    def _bound(self, said: Stated) -> float | None:
        """A bare number takes the scale of the typed name, or else of the row's name for it."""
        name = self.name if in_units("1", self.name) != 1 else said.name
        bound = Stated.of(name, self.value).amount
        typed, stated = unit_of(self.value), unit_of(said.raw) or unit_in(said.name)
        if bound is None or not typed or not stated:
            return bound
        power = power_between(typed, stated)
        return None if power is None else rescaled(self.value, bound, power)[0]
