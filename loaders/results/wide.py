"""A table of results with a column for each metric."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from shlex import quote

from citewalk.graph import limits
from citewalk.graph.model.records import Record
from citewalk.graph.model.text import fold
from citewalk.loaders.containers import delimited, markdown
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.input.table import Table
from citewalk.loaders.results import across, datasets, deviations
from citewalk.loaders.results.grid import Grid, grid_of, rows_of, split_header, tidied
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.results.names import is_benchmark
from citewalk.loaders.results.roles import Roles, is_measure, roles_of
from citewalk.loaders.results.rows import Rows
from citewalk.loaders.tables.boards import command_with, name_of

_SAMPLE = 200
_NAMING = ("method", "paper", "url", "title", "arxiv", "doi", "id")
_LOG = re.compile(r"(?:global |trainer global )?(?:step|epoch|iter|iteration|round)")


def _recognises(file: InputFile) -> bool:
    """Two signs are required, since a list of papers may also have columns of numbers."""
    options = file.options
    try:
        roles = _sampled(file)
    except RefusalError:
        return not options.format or options.format == FORMAT.name  # `_read` will report the cause.
    if not roles["scores"] or (isinstance(file.content, Table) and not _is_named(roles)):
        return False
    has_measure = any(map(is_measure, roles["scores"]))
    signs = (roles["method"], has_measure, not roles["title"], options.table)
    return bool(options.format) or sum(map(bool, signs)) >= 2


def why_not(file: InputFile) -> str | None:
    """Explain why a table with scores cannot be read, if the reason is that it names no methods."""
    if not (roles := _sampled(file))["scores"] or _is_named(roles):
        return None
    first = next((c.heading for c in _sample(file).columns), "")
    if _LOG.fullmatch(fold(first)):
        return f"it is a log or chart by {first.lower()}, with no row for each method"
    sheet = name_of(file.content) if isinstance(file.content, Table) else None
    more = [f"--sheet {quote(sheet)}"] if sheet and not file.options.table.sheet else []
    are_datasets = any(is_benchmark(column.heading) for column in roles["scores"])
    if roles["dataset"] and first == roles["dataset"][0].heading and not are_datasets:
        return _why_not_by_dataset(file, roles, more)
    command = command_with(file, *more, f"--method-column {quote(first or '1')}")
    return f"no column names its methods or papers. If the first does, {command} reads it"


def _why_not_by_dataset(file: InputFile, roles: Roles, more: list[str]) -> str:
    """The first column holds datasets, so the advice must not suggest it as --method-column."""
    cause = "its rows are datasets, and no column names its methods. Add a column “Model”"
    if any(map(is_measure, roles["scores"])):
        return cause
    command = command_with(file, *more, "--metric Accuracy")
    return f"{cause}. Or, if each column is a method, name the metric, as in {command}"


def scores_of(file: InputFile) -> set[str]:
    with suppress(RefusalError):
        return {column.heading for column in _sampled(file)["scores"]}
    return set()


def why_unasked(file: InputFile) -> str:
    options = datasets.options_lacking(file, _sampled(file))
    return f"it is a table of results, which {command_with(file, *options)} reads"


@lru_cache(maxsize=1)
def _sample(file: InputFile) -> Grid:
    return _grid(file.untallied(), _table(file), _SAMPLE)


def _grid(file: InputFile, table: Table | None, most: int | None = None) -> Grid:
    """Read the first `most` rows, or all, and transpose them if the methods run across the top."""
    if not table:
        return Grid([], [])
    header, body = split_header(list(islice(rows_of(file, table), most)))
    if columns := across.benchmarks_down(file, header, body):
        grid = Grid([f"the column “{method}”" for method in columns[0].texts], tidied(columns))
    else:
        grid = grid_of(file, *across.metrics_down(header, body))
    deviations.pair_off(grid.columns)
    return grid


def _sampled(file: InputFile) -> Roles:
    columns = _sample(file).columns
    return roles_of(file, columns) if any(c.numbers for c in columns) else Roles(list)


def _table(file: InputFile) -> Table | None:
    if isinstance(file.content, Table):
        return file.content
    return None if markdown.recognises(file) else delimited.likeliest_table(file)


def _is_named(roles: Roles) -> bool:
    return any(roles[role] for role in _NAMING)


def _read(file: InputFile) -> Iterator[Record]:
    table = _table(file)
    grid = _grid(file, table)
    roles = roles_of(file, grid.columns)
    if not table or not roles["scores"]:
        raise file.refusal("it has no column of scores. --metric COLUMN names one")
    if not _is_named(roles):
        raise file.refusal(why_not(file) or "no column names its methods")
    if len(roles["scores"]) > limits.SCORE_COLUMNS:
        raise file.refusal(
            f"it has over {limits.SCORE_COLUMNS:,} columns of scores. --metric COLUMN picks some"
        )
    has_datasets = roles["dataset"] or roles["scores"][0].benchmark
    captions = [] if has_datasets else datasets.captions_of(file)
    if lacking := datasets.options_lacking(file, roles):
        raise datasets.no_board(file, roles, lacking)
    datasets.check_one_dataset(file, roles)
    reader = Rows(file, table, roles, captions)
    records = (
        record
        for row, place in enumerate(grid.places)
        for record in file.record(place, reader.row, place, row)
    )
    columns = {role: [c.heading or "(no heading)" for c in found] for role, found in roles.items()}
    layout = yield from with_layout(file, records, table.caption or None)
    columns["paper"] = list(dict.fromkeys([*columns.get("paper", ()), *reader.papers.used]))
    shown = dict.fromkeys(["method", "paper", "scores", "settings", *columns])
    layout.columns = {role: columns[role] for role in shown if columns.get(role)}
    reader.cells.finish()


FORMAT = Format("wide-results", _recognises, _read, takes_table=True)
