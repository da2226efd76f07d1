"""Choosing a result's board, from its file and from --task, --dataset and --sheet."""

import re
from collections.abc import Iterable, Sequence
from shlex import join, quote

from citewalk.graph.model.text import shorten, slug
from citewalk.loaders.input.file import InputFile, UnwantedError
from citewalk.loaders.input.table import Table

_NAMED = 8
_GENERIC = re.compile(
    r"(?i)(?:(?:main|the|our) )?(?:leaderboards?|results?|benchmarks?|performance|scores"
    r"|table|sheet)(?: table| summary)? ?\d*(?:$|[: ]+(?:(on)|for|of|with)\b ?|: ?)"
)


class Boards:
    """Options override the file. With several datasets, `--dataset GLUE` gives "GLUE (RTE)"."""

    def __init__(self, file: InputFile, datasets: Iterable[str]) -> None:
        self._given = file.options.table
        own = sorted(set(filter(None, datasets)))
        is_picked = isinstance(file.content, Table) and file.content.is_picked
        self._picks = bool(self._given.sheet) and not is_picked
        self._wanted = {own[place] for place in chosen(file, own)} if self._picks else set(own)
        if self._given.is_one_board and len(self._wanted) > 1:
            raise file.refusal(
                f"--benchmark names one board, but it holds {listed(own)}. "
                f"{command_with(file, f'--sheet {quote(own[0])}')} reads one of them"
            )

    def of(self, dataset: str | None, task: str | None) -> dict[str, str]:
        given = self._given
        if self._picks and dataset not in self._wanted:
            raise UnwantedError("rows that --sheet leaves out")
        if given.dataset and dataset and len(self._wanted) > 1:
            is_within = re.search(rf"\b{re.escape(slug(given.dataset))}(?![a-z])", slug(dataset))
            dataset = dataset if is_within else f"{given.dataset} ({dataset})"
        else:
            dataset = given.dataset or dataset
        return {"task": given.task or task or "", "dataset": dataset or ""}


def dataset_of(table: Table) -> str:
    """The dataset in a heading or a sheet's name, without generic words such as "Results".

    >>> dataset_of(Table(1, [], print, "Leaderboard for small models", sections=("Tides v2",)))
    'Tides v2 (small models)'
    """
    name, details = table.caption, [table.qualifier]
    if generic := _GENERIC.match(table.caption):
        name, section = table.caption[generic.end() :], "".join(table.sections[-1:])
        if not generic[1] and section and not _GENERIC.match(section):
            name, details = section, [name, table.qualifier]
    detail = ", ".join(filter(None, details))
    return f"{name} ({detail})" if name and detail else name


def name_of(table: Table, typed: str = "") -> str:
    if typed and slug(typed) == slug(table.caption) and not table.qualifier:
        return typed
    return dataset_of(table) or ", ".join(filter(None, (table.caption, table.qualifier)))


def chosen(file: InputFile, names: Sequence[str]) -> list[int]:
    """The indexes of the names that --sheet selects, by name or else by number."""
    sheet = file.options.table.sheet or ""
    found = [place for place, name in enumerate(names) if slug(name) == slug(sheet)]
    found = found or [place for place in range(len(names)) if str(place + 1) == sheet]
    if not found:
        has = f"It has {listed(names)}" if any(names) else "It is one table: leave --sheet out"
        raise file.refusal(f"it has no sheet, table or dataset called “{shorten(sheet)}”. {has}")
    return found


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(f"“{shorten(name, 60)}”" for name in names[:_NAMED])
    return shown + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")


def command_with(file: InputFile, *more: str) -> str:
    """Suggest a command that loads this file with its current options and `more`."""
    given = file.options.table
    board = (
        {"benchmark": slug(f"{given.task} on {given.dataset}")}
        if given.is_one_board
        else {"task": given.task, "dataset": given.dataset}
    )
    options = [*board.items(), ("sheet", given.sheet), ("method-column", given.method_column)]
    options += [("metric", metric) for metric in given.metrics]
    options += [("encoding", file.options.encoding)]
    words = [word for flag, value in options if value for word in (f"--{flag}", value)]
    return f"`citewalk load {' '.join([join([file.name, *words]), *more])}`"
