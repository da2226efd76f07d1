"""Finding the datasets of a wide table: in a column, in its caption, or above its scores."""

import re
from collections import defaultdict
from dataclasses import replace
from shlex import quote

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.measures import LIKELY, is_average, is_setting, leaning
from citewalk.graph.model.text import loose, metric_key
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Table
from citewalk.loaders.results.across import UNNAMED
from citewalk.loaders.results.grid import Benchmark, Column
from citewalk.loaders.results.names import is_benchmark
from citewalk.loaders.results.roles import Roles, is_measure
from citewalk.loaders.tables.boards import command_with, dataset_of, listed, name_of

_DATASET_AND_METRIC = re.compile(r"([^()]+?) ?\((.+)\)")
_SPLITS = re.compile(r"(?i)(?:dev|test|train|val|valid|validation)(?: set)?")


def options_lacking(file: InputFile, roles: Roles) -> list[str]:
    given = file.options.table
    has_dataset = (
        given.dataset or roles["dataset"] or caption_of(file) or datasets_above(file, roles)
    )
    has_task = roles["task"] or all(c.benchmark and c.benchmark.task for c in roles["scores"])
    known = {"--task TASK": given.task or has_task, "--dataset DATASET": has_dataset}
    return [option for option, value in known.items() if not value]


def no_board(file: InputFile, roles: Roles, lacking: list[str]) -> InvalidInputError:
    what = " or ".join(option.split()[1].lower() for option in lacking)
    loaded = "" if file.options.table else ", or name a loaded board with --benchmark"
    cause = f"it is a table of results that does not name its {what}. "
    cause += f"Fill in {command_with(file, *lacking)}{loaded}"
    if "dataset" in what and not any(map(is_measure, roles["scores"])):
        cause += ". If each column is a dataset, give --metric, such as BLEU, and no --dataset"
    return file.refusal(cause)


def caption_of(file: InputFile) -> str:
    """The dataset named by a table's heading or sheet, if the file has several tables."""
    table = file.content
    return dataset_of(table) if isinstance(table, Table) and len(file.beside) > 1 else ""


def captions_of(file: InputFile) -> list[str]:
    """The datasets of all the tables that are read together with this one."""
    if not isinstance(file.content, Table) or file.content.is_picked:
        return [caption_of(file)]
    tables = [other.content for other in file.beside if isinstance(other.content, Table)]
    if len(tables) > 1 and not all(map(dataset_of, tables)):
        names = list(map(name_of, tables))
        raise file.refusal(
            f"it has several tables of results ({listed(names)}), whose names are no datasets. "
            f"{command_with(file, f'--sheet {quote(names[0] or str(1))}')} reads one of them"
        )
    return list(map(caption_of, file.beside))


def datasets_above(file: InputFile, roles: Roles) -> dict[Column, tuple[Benchmark, str]]:
    """The benchmark and metric of each score, if headings such as "COCO (AP)" give them."""
    if found := {c: (c.benchmark, c.name) for c in roles["scores"] if c.benchmark}:
        return found
    for column in roles["scores"]:
        both = None if column.group else _DATASET_AND_METRIC.fullmatch(column.metric)
        dataset, metric = both.groups() if both else (column.group, column.name)
        if dataset and leaning(metric) and not leaning(dataset) and not _SPLITS.fullmatch(dataset):
            found[column] = Benchmark("", dataset), metric
    given = file.options.table
    is_settled = (given.dataset and not given.is_one_board) or roles["dataset"] or caption_of(file)
    is_whole = all(column in found for column in roles["scores"] if is_measure(column))
    return found if is_whole and not is_settled else {}


def check_one_dataset(file: InputFile, roles: Roles) -> None:
    """Columns such as Cora, CiteSeer and PubMed must not become the metrics of one of them."""
    given = file.options.table
    if not given.dataset or given.metrics or roles["dataset"] or datasets_above(file, roles):
        return
    if {metric_key(c.metric) for c in roles["scores"]} & set(map(metric_key, given.board_metrics)):
        return
    by_dataset: defaultdict[str, dict[Column, str]] = defaultdict(dict)
    for column in roles["scores"]:
        dataset, metric = _dataset_and_metric(column.metric)
        if dataset and not is_setting(column.metric) and not is_average(column.metric, ()):
            by_dataset[dataset][column] = metric
    own = loose(given.dataset.partition(" (")[0])
    is_each_one = all(
        is_benchmark(dataset) or not any(metrics.values())
        for dataset, metrics in by_dataset.items()
    )
    are_datasets = own in map(loose, by_dataset) or (given.is_one_board and is_each_one)
    if len(by_dataset) > 1 and are_datasets:
        commands = [_command_for(file, n, of, loose(n) == own) for n, of in by_dataset.items()]
        raise file.refusal(
            f"its columns {listed([*by_dataset])} seem to be datasets, and not metrics of "
            f"{given.dataset}. These load each on its board: {', '.join(commands)}. "
            "If they are metrics, name each with --metric"
        )


def _dataset_and_metric(heading: str) -> tuple[str, str]:
    """
    >>> [_dataset_and_metric(name) for name in ("Cora", "cora_acc", "Top-1 Error")]
    [('Cora', ''), ('cora', 'acc'), ('', 'Top-1 Error')]
    """
    if abs(leaning(heading)) < LIKELY or is_benchmark(heading):
        return heading, ""
    parts = re.fullmatch(r"(.+)[ _/]([^ _/]+)", heading)
    return (parts[1], parts[2]) if parts and not leaning(parts[1]) else ("", heading)


def _command_for(file: InputFile, dataset: str, metrics: dict[Column, str], is_own: bool) -> str:
    """Suggest a command for one dataset. "cora_acc" gets the first board metric starting "acc"."""
    given, options = file.options.table, []
    for column, said in metrics.items():
        known = (name for name in given.board_metrics if loose(name).startswith(loose(said)))
        options.append(f"{column.heading}={next(known, said or UNNAMED)}")
    given = replace(given, metrics=tuple(options))
    if not is_own:
        given = replace(given, dataset=dataset, is_one_board=False)
    return command_with(replace(file, options=replace(file.options, table=given)))
