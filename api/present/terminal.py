"""Prints answers in the terminal. Loaded text is never read as markup."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from citewalk.api.present import wording
from citewalk.api.present.actions import spelled
from citewalk.graph.answers.answer import Answer, Page, PaperRef
from citewalk.graph.errors import CitewalkError
from citewalk.graph.model.text import clean, shorten

AnyAnswer = TypeVar("AnyAnswer", bound=Answer)
View = Iterator[RenderableType]
Rows = Iterable[Iterable[str | Text]]
GUESS = "yellow"
_PIPED_WIDTH = 160
_ROOM_BESIDE_IDS = 44
_RIGHT = ">"
# Advice that tells how an answer was made, and that no reader would act on.
_BACKGROUND = {
    *("best-shown", "how-ranked", "ranked-on-loaded", "topics-inferred"),
    *("bylines-missing", "dates-assumed", "uses-inferred", "references-without-id"),
}


class Detail(Group):
    """A part of a view that is printed only with --verbose. Otherwise `brief` stands in for it."""

    def __init__(self, *parts: RenderableType, brief: RenderableType | None = None) -> None:
        super().__init__(*parts)
        self.brief = brief


def visible(parts: View, verbose: bool = False) -> View:
    """Choose each `Detail` or its brief form, and leave out tables that have no rows."""
    for part in parts:
        if isinstance(part, Detail):
            yield from visible(iter(part.renderables if verbose else filter(None, [part.brief])))
        elif not isinstance(part, Table) or part.row_count:
            yield part


def console(*, stderr: bool = False) -> Console:
    plain: dict[str, Any] = {"markup": False, "highlight": False, "emoji": False, "stderr": stderr}
    stream = sys.stderr if stderr else sys.stdout
    is_sized = stream.isatty() or os.environ.get("COLUMNS") or Console(**plain).width != 80
    return Console(**plain, width=None if is_sized else _PIPED_WIDTH)


def print_data(text: str) -> None:
    """Print output for programs as UTF-8, whatever the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    print(text, end="")


def show(
    answer: AnyAnswer,
    view: Callable[[AnyAnswer], View],
    as_json: bool = False,
    verbose: bool = False,
) -> None:
    if as_json:
        print_data(answer.model_dump_json(indent=2) + "\n")
        return
    out = console()
    for taken in answer.taken_for:
        if taken.asked != taken.id:
            other = taken.runner_up
            less = f" Less likely: {shorten(other.name, 60)} ({other.id})." if other else ""
            said = f"“{taken.asked}” is {taken.id}, by {taken.how}.{less}"
            out.print(said, style="dim", soft_wrap=True)
    for part in visible(view(answer), verbose):
        out.print(part, soft_wrap=isinstance(part, Text))
    if advice := [piece for piece in answer.advice if verbose or piece.code not in _BACKGROUND]:
        out.print()
        show_notes(map(spelled, advice))


def show_notes(notes: Iterable[str], stderr: bool = False) -> None:
    out = console(stderr=stderr)
    for note in notes:
        out.print(_with_commands(f"• {note}"), soft_wrap=True)


def show_error(error: CitewalkError) -> None:
    out = console(stderr=True)
    out.print(Text("Error: ", "bold red") + _with_commands(clean(str(error))), soft_wrap=True)
    if error.candidates and error.status == 404:
        out.print("Perhaps you mean:")
    for candidate in error.candidates:
        out.print(Text.assemble("  ", (candidate.id, "cyan"), "  ", candidate.name), soft_wrap=True)


def plain_view(answer: Answer) -> View:
    """The default view: a list's items as a table, or any other answer's fields."""
    if not isinstance(answer, Page):
        own = answer.model_dump(exclude=set(Answer.model_fields))
        yield facts((name.capitalize(), _plain(value)) for name, value in own.items())
    elif items := [item.model_dump() for item in answer.items]:
        columns = [name.replace("_", " ").capitalize() for name in items[0]]
        yield table(*columns, rows=(map(_plain, item.values()) for item in items))
        yield from more(answer)
    else:
        yield from more(answer) if answer.total else [Text("There is none.")]


def _plain(value: object) -> str:
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return ", ".join(filter(None, map(_plain, parts)))
    return "" if value is None else str(value)


def heading(text: str) -> Text:
    return Text(text, "bold")


def table(*columns: str, rows: Rows) -> Table:
    """A column whose heading starts with ">" holds numbers. An empty column is left out."""
    cells = [[Text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    kept = [place for place in range(len(columns)) if any(row[place] for row in cells)]
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place in kept:
        name = columns[place]
        is_number = name.startswith(_RIGHT)
        grid.add_column(
            Text(name.removeprefix(_RIGHT)),
            justify="right" if is_number else "left",
            overflow="fold",
            no_wrap=name == ">Rank"
            or (name == "Id" and _leaves_room([row[place] for row in cells])),
        )
    for row in cells:
        grid.add_row(*(row[place] for place in kept))
    return grid


def facts(rows: Iterable[tuple[str, str | Text | None]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, value in rows:
        if value:
            grid.add_row(name, Text(value) if isinstance(value, str) else value)
    return grid


def paper(ref: PaperRef) -> Text:
    year = f" ({wording.year(ref)})" if ref.year else ""
    return Text.assemble(f"{ref.title}{year} " if ref.title else "", (ref.id, "cyan"))


def more(page: Page[Any], shown: int | None = None) -> View:
    """A line such as "1 to 50 of 120", unless the page is the whole list."""
    total = page.total
    end = page.offset + (len(page.items) if shown is None else shown)
    if end == page.offset and total:
        yield Text(f"None of the {total:,} is on this page.", "dim")
    elif page.offset or end < total:
        onward = f" --offset {end} shows the next." if end < total else ""
        yield Text(f"{page.offset + 1:,} to {end:,} of {total:,}.{onward}", "dim")


def _with_commands(sentence: str) -> Text:
    text = Text(sentence)
    text.highlight_regex(r"`[^`]+`", "cyan")
    return text


def _leaves_room(ids: list[Text]) -> bool:
    """Whether the ids can stay on one line, for copying, and leave room for other columns."""
    return max(map(len, ids)) <= console().width - _ROOM_BESIDE_IDS
