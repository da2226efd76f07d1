"""A read-only tool for each question of the catalogue. Nothing here needs the SDK."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_json

from citewalk.api.catalogue import CATALOGUE
from citewalk.api.declaration import REQUIRED, Option, Question, call
from citewalk.api.library import Citewalk, public_message
from citewalk.api.mcp.compact import BUDGET, compact
from citewalk.api.mcp.descriptions import DESCRIPTIONS
from citewalk.api.present.reports.formats import render
from citewalk.graph.answers.options import About
from citewalk.graph.errors import CitewalkError, InvalidInputError, NoStoreError, NotFoundError

_EXPLAINED = (
    "limit", "offset", "inferred", "evidence", "paper", "depth", "benchmark", "like", "without",
)  # fmt: skip
"""`INSTRUCTIONS` explains these options once, so no tool's schema describes them."""
_EVIDENCE = Option("evidence", bool, False, About(""), is_positional=False, is_variadic=False)
_FORMAT = Option(
    "format",
    Literal["latex", "bibtex", "markdown", "csv"],
    "",
    About("Get the table as text in this format, or its papers' BibTeX."),
    is_positional=False,
    is_variadic=False,
)
_TYPES = {int: "integer", bool: "boolean", int | None: "integer", list[str]: "array"}


@dataclass(frozen=True)
class Tool:
    question: Question

    @property
    def name(self) -> str:
        return self.question.name

    @property
    def description(self) -> str:
        return DESCRIPTIONS.get(self.name, self.question.help)

    @cached_property
    def options(self) -> list[Option]:
        return [*self.question.options, _EVIDENCE, *[_FORMAT] * self.question.is_table]

    @property
    def schema(self) -> dict[str, Any]:
        required = [option.name for option in self.options if option.default is REQUIRED]
        properties = {option.name: _schema(option) for option in self.options}
        return {"type": "object", "properties": properties} | (
            {"required": required} if required else {}
        )

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            o.name: (o.type, ...) if o.default is REQUIRED else (o.type | None, None)
            for o in self.options
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.name, __config__=config, **fields)

    def run(self, graph: Citewalk, arguments: Mapping[str, Any]) -> tuple[str, bool]:
        """Return the answer as JSON text, and whether it is an error."""
        lists = {option.name for option in self.options if option.type == list[str]}
        listed = {k: [v] if k in lists and isinstance(v, str) else v for k, v in arguments.items()}
        try:
            given = self._arguments(**listed).model_dump(exclude_none=True)
            answer = call(getattr(graph, self.name), self.question.options, given)
            report = self.question.report and self.question.report(answer)
            if report and "format" in given:
                text = render(report, given["format"], graph.bibliography)
                return to_json({given["format"]: text, "notes": report.unknown}).decode(), False
        except ValidationError as error:
            problems = " ".join(f"{p['loc'][0]}: {p['msg']}." for p in error.errors())
            return self._failure(graph, InvalidInputError(problems)), True
        except CitewalkError as error:
            return self._failure(graph, error), True
        evidence = given.get("evidence", False)
        wants_more = evidence or "limit" in given or "size" in given
        finding = report.finding if report and not report.is_table else None
        return compact(answer, finding, evidence, 8 * BUDGET if wants_more else BUDGET), False

    def _failure(self, graph: Citewalk, error: CitewalkError) -> str:
        if error.candidates:
            step = f"Call {self.name} again with the id of one of the candidates."
        elif isinstance(error, NotFoundError):
            step = "Find its id with search, benchmarks or tasks."
        elif isinstance(error, InvalidInputError):
            step = f"Correct the arguments. It takes {', '.join(o.name for o in self.options)}."
        elif isinstance(error, NoStoreError):
            step = "Ask the user to run `citewalk get`, or to start this server with --store FILE."
        else:
            step = "Tell the user."
        candidates = [asdict(candidate) for candidate in error.candidates]
        return to_json(
            {"error": public_message(graph, error), "candidates": candidates, "next": step}
        ).decode()


def _schema(option: Option) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _TYPES.get(option.type, "string")}
    if option.type == list[str]:
        schema["items"] = {"type": "string"}
    if option.choices:
        schema["enum"] = option.choices
    if option.name not in _EXPLAINED:
        schema["description"] = option.about.help.removesuffix(" Repeatable.")
    return schema


TOOLS = {question.name: Tool(question) for question in CATALOGUE}
