"""Reads a page's query string as its form. A bad value is reported, and the default is used."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from fastapi import Request

from citewalk.api.stores import Outcome
from citewalk.api.web.links import with_query
from citewalk.graph import limits
from citewalk.graph.answers.options import read_purposes
from citewalk.graph.errors import (
    AmbiguousError,
    Candidate,
    CitewalkError,
    InvalidInputError,
    NotFoundError,
)
from citewalk.graph.model.purposes import Purpose, in_order
from citewalk.graph.model.text import clean, shorten


class Form:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.problems: list[CitewalkError] = []

    @property
    def subject(self) -> str:
        return str(self.request.path_params["name"])

    @property
    def inferred(self) -> bool:
        return self.flag("inferred", True)

    @cached_property
    def purposes(self) -> list[Purpose]:
        return in_order(self.tried(lambda: read_purposes(self.many("purpose"))) or ())

    def many(self, name: str) -> list[str]:
        return [value.strip() for value in self.request.query_params.getlist(name) if value.strip()]

    def text(self, name: str) -> str:
        return "".join(self.many(name)[-1:])

    def flag(self, name: str, default: bool = False) -> bool:
        text = self.text(name).lower()
        return text not in ("false", "0", "no", "off") if text else default

    def number(self, name: str, lowest: int, highest: int, label: str = "") -> int | None:
        if not (text := self.text(name)):
            return None
        if text.isdecimal() and len(text) < 12 and lowest <= int(text) <= highest:
            return int(text)
        wanted = f"a whole number from {lowest:,} to {highest:,}"
        problem = f"{label or name.capitalize()} must be {wanted}, not “{shorten(text, 20)}”."
        self.problems.append(InvalidInputError(problem))
        return None

    def offset(self, name: str = "offset") -> int:
        return self.number(name, 0, 10**9, "The offset") or 0

    def filters(self) -> dict[str, Any]:
        """The filters on a board's rows that the user has set."""
        chosen = {
            "where": self.many("where"),
            "since": self.text("since"),
            "until": self.text("until"),
            "has_code": self.flag("has_code"),
            "per_paper": self.number("per_paper", 1, limits.ITEMS, "Per paper"),
            "like": self.text("like"),
            "without": self.many("without"),
        }
        return {name: value for name, value in chosen.items() if value}

    def printing(self) -> dict[str, Any]:
        """The user's wishes for a printed table."""
        digits = self.number("digits", 0, 10, "Digits")
        return {"label": self.many("label")} | ({} if digits is None else {"digits": digits})

    def tried(self, ask: Callable[[], Outcome]) -> Outcome | None:
        """Return the answer. If the user's input is at fault, note the problem and return None."""
        try:
            return ask()
        except (InvalidInputError, NotFoundError, AmbiguousError) as error:
            self.problems.append(error)
            return None

    def kept(self, *but: str) -> list[tuple[str, str]]:
        """The parameters that a form passes on as hidden fields: all except those named."""
        return [pair for pair in self.request.query_params.multi_items() if pair[0] not in but]

    def instead(self, problem: CitewalkError, candidate: Candidate) -> str:
        """This page's query string, with a candidate in place of the name that was not found."""
        ends = {"start": "from", "goal": "to"}
        if field := ends.get(problem.argument or ""):
            prefix = "" if candidate.kind == "paper" else f"{candidate.kind}:"
            return self.here(**{field: prefix + candidate.id})
        typed = self.many(candidate.kind)
        wrong = [name for name in typed if f"“{shorten(clean(name))}”" in str(problem)] or typed
        names = [candidate.id if name in wrong[:1] else name for name in typed]
        return self.here(**{candidate.kind: names or candidate.id})

    def here(self, **changes: Any) -> str:
        """This page's query string, with some parameters changed."""
        given = self.request.query_params
        return with_query("", **{name: given.getlist(name) for name in given} | changes) or "?"
