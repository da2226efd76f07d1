"""Reads a question's signature, from which each interface builds its own form of the call."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from numbers import Real
from typing import Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar, get_args, get_origin

from citewalk.api.present import terminal
from citewalk.api.present.reports.report import Report
from citewalk.api.present.terminal import AnyAnswer, View
from citewalk.graph import limits
from citewalk.graph.answers.answer import Page, as_html
from citewalk.graph.answers.options import DEFAULT_LIMIT, About
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.stores.reader import Reader

_Arguments = ParamSpec("_Arguments")
_Outcome = TypeVar("_Outcome")
REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Option:
    """One parameter. A list has the type `list[str]`, and is None when it is not given."""

    name: str
    type: Any
    default: Any
    about: About
    is_positional: bool
    is_variadic: bool

    @classmethod
    def of(cls, parameter: inspect.Parameter) -> "Option":
        match get_args(parameter.annotation):
            case (value_type, About() as about):
                default = parameter.default
            case _:
                raise TypeError(f"{parameter.name} must be Annotated[its type, About(its help)].")
        is_variadic = parameter.kind is parameter.VAR_POSITIONAL
        if is_variadic or value_type in (str | Sequence[str], str | Sequence[str] | None):
            value_type = list[str]
            default = REQUIRED if default is REQUIRED and not about.optional else None
        elif value_type == str | os.PathLike[str]:
            value_type = str
        is_positional = parameter.kind is not parameter.KEYWORD_ONLY
        return cls(parameter.name, value_type, default, about, is_positional, is_variadic)

    @property
    def choices(self) -> tuple[str, ...]:
        literals = (t for t in (self.type, *get_args(self.type)) if get_origin(t) is Literal)
        return next(map(get_args, literals), ())

    def check(self, value: Any) -> None:
        flag = self.name.replace("_", "-")
        if value is None and self.type not in (str, int):
            return
        for plain, wanted, kind in ((str, str, "one text"), (int, Real, "a number")):
            if self.type in (plain, plain | None) and not isinstance(value, wanted):
                raise InvalidInputError(f"{flag} must be {kind}, not {type(value).__name__}.")
        if self.about.within:
            limits.check_range(flag, value, *self.about.within)
        if self.choices and value not in self.choices:
            raise InvalidInputError(f"{flag} must be one of {', '.join(self.choices)}.")


def options_of(function: Callable[..., object]) -> list[Option]:
    _, *parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [Option.of(parameter) for parameter in parameters]


def call(
    method: Callable[..., _Outcome], options: list[Option], given: Mapping[str, Any]
) -> _Outcome:
    """Call `method` with the given values. An option that is None or absent keeps its default."""
    values = {o.name: given[o.name] for o in options if given.get(o.name) is not None}
    listed = [value for o in options if o.is_variadic for value in values.pop(o.name, ())]
    leading = [o for o in options if o.is_positional and not o.is_variadic] if listed else []
    return method(*(values.pop(o.name, o.default) for o in leading), *listed, **values)


@dataclass(frozen=True)
class Question:
    name: str
    command: str
    help: str
    options: list[Option]
    answer: type
    route: str
    panel: str
    example: Mapping[str, Any]
    view: Callable[[Any], View]
    report: Callable[[Any], Report] | None
    cypher: Callable[..., str] | None
    lists_papers: bool
    is_look_up: bool
    takes_file: bool
    is_table: bool

    def report_limit(self, format: str) -> int:
        """The default limit in a report: all items, except in rankings and tables for a paper."""
        [usual] = (option.default for option in self.options if option.name == "limit")
        is_list = issubclass(self.answer, Page)
        is_whole = format == "csv" or (usual == DEFAULT_LIMIT and not self.is_table)
        return limits.ITEMS if is_list and is_whole else int(usual)


class _Asker(Protocol):
    def _ask(self, question: Callable[[Reader], AnyAnswer]) -> AnyAnswer: ...


CATALOGUE: list[Question] = []


def question(
    ask: Callable[Concatenate[Reader, _Arguments], AnyAnswer],
    route: str,
    panel: str,
    example: Mapping[str, Any],
    view: Callable[[AnyAnswer], View] = terminal.plain_view,
    *,
    command: str | None = None,
    report: Callable[[AnyAnswer], Report] | None = None,
    cypher: Callable[Concatenate[AnyAnswer, ...], str] | None = None,
    lists_papers: bool = True,
    is_look_up: bool = False,
    takes_file: bool = False,
    is_table: bool = False,
) -> Callable[Concatenate[_Asker, _Arguments], AnyAnswer]:
    """Add a question to `CATALOGUE`, and return it as a method with the same signature.

    `panel` is its group in `--help`. `example` has arguments that get an answer from the demo's
    store. `cypher` makes a query from the answer and the options. The flags mean:

    - `lists_papers`: it has `--bib`.
    - `is_look_up`: it is always quick, so the server answers it without a worker process.
    - `takes_file`: `Citewalk` overrides it to accept a path too, which a server must not do.
    - `is_table`: its report is a table for a paper, and keeps the default limit.
    """
    signature, options, name = inspect.signature(ask, eval_str=True), options_of(ask), ask.__name__
    CATALOGUE.append(
        Question(
            name, command or name.replace("_", "-"), inspect.getdoc(ask) or "", options,
            signature.return_annotation, route, panel, example, view, report, cypher, lists_papers,
            is_look_up, takes_file, is_table,
        )
    )  # fmt: skip

    @as_html.register(signature.return_annotation)
    def in_notebook(answer: AnyAnswer) -> str:
        from citewalk.api.present import notebook

        return notebook.as_html(answer, view, report)

    @wraps(ask)
    def method(
        self: _Asker, /, *arguments: _Arguments.args, **named: _Arguments.kwargs
    ) -> AnyAnswer:
        given = signature.bind(self, *arguments, **named).arguments
        for option in options:
            if option.name in given:
                option.check(given[option.name])
        return self._ask(lambda graph: ask(graph, *arguments, **named))

    _, *rest = signature.parameters.values()
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(method)["__signature__"] = signature.replace(parameters=[own, *rest])
    return method
