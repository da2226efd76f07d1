"""The results file of lm-evaluation-harness, before and since its version 0.4."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from citewalk.graph.model.records import Record, ResultRecord, ScoreRecord
from citewalk.loaders import fields
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in
from citewalk.loaders.input.file import Format, InputFile, UnwantedError
from citewalk.loaders.model_index.document import as_one_method
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.results.runs import day, part_of
from citewalk.loaders.tables.boards import Boards
from citewalk.loaders.tables.checkpoints import Model, model_at
from citewalk.loaders.tables.headings import is_spread

TASK = "LM Evaluation Harness"
NO_SCORE = "groups of tasks with no score of their own"
_NOT_METRICS = {"samples", "sample_len", "sample_count", "alias", "name"}
NAMING = ("pretrained", "model", "model_name", "engine", "path")
KEPT = ("revision", "peft", "delta", "load_in_4bit", "load_in_8bit")


class _Metric(Shape):
    metric: object = None
    higher_is_better: bool | None = None


class _Task(Shape):
    test_split: str | None = None
    validation_split: str | None = None
    num_fewshot: int | None = None
    metric_list: list[_Metric] = Field(default_factory=list)


class _Run(Shape):
    results: dict[str, dict[str, Any]]
    configs: dict[str, _Task] = Field(default_factory=dict)
    config: dict[str, Any] = Field(default_factory=dict)
    shots: dict[str, int | None] = Field(default_factory=dict, alias="n-shot")
    higher_is_better: dict[str, dict[str, bool | None]] = Field(default_factory=dict)
    samples: dict[str, dict[str, int | None]] = Field(default_factory=dict, alias="n-samples")
    model_name: str = ""
    chat_template: object = None
    date: float | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        given = self.config.get("model_args") or {}
        return given if isinstance(given, dict) else fields.read_config(str(given).strip(","))


def _recognises(file: InputFile) -> bool:
    keys = keys_in(file.head)
    is_by_task = re.search(r'"results" ?:\s*{', file.head) and "results" in keys
    return bool(is_by_task and ("_stderr" in file.head or keys & {"versions", "n-shot"}))


def _read(file: InputFile) -> Iterator[Record]:
    run = jsonfile.only(file, _Run, "the output of lm-evaluation-harness")
    boards, records = Boards(file, run.results), list[Record]()
    names = (run.model_name, *map(run.arguments.get, NAMING))
    if not (model := next(filter(None, names), None)):
        file.notes.append("it names no model, so its results go by the file's name")
    named = model_at(str(model or Path(file.name).stem))
    for task in run.results:
        records += file.record(task, _result, file, run, boards, named, task)
    yield from with_layout(file, as_one_method(records))


def _result(file: InputFile, run: _Run, boards: Boards, model: Model, name: str) -> list[Record]:
    task = run.configs.get(name, _Task())
    if not (scores := tuple(_scores(run, name, task))):
        raise UnwantedError(NO_SCORE)
    shots = (run.shots.get(name), task.num_fewshot, run.config.get("num_fewshot"))
    config = {
        "shots": next((number for number in shots if number is not None), None),
        "split": task.test_split or task.validation_split,
        "limit": run.config.get("limit"),
        "chat template": bool(run.chat_template) or None,
    } | {setting: run.arguments.get(setting) for setting in KEPT}
    config |= model.settings
    board, counts = boards.of(name, TASK), run.samples.get(name, {})
    if counts.get("effective") and counts.get("original"):
        board = part_of(board, counts["effective"], counts["original"])
    else:
        board = limited(board, run.config.get("limit"))
    result = fields.lenient(
        file,
        name,
        ResultRecord,
        **board,
        method=model.name,
        scores=scores,
        config=fields.settings({n: value for n, value in config.items() if value is not None}),
        date=file.optional(name, day, run.date),
    )
    return [result]


def _scores(run: _Run, name: str, task: _Task) -> Iterator[ScoreRecord]:
    """A key is a metric and a filter, as in "exact_match,strict-match"."""
    is_higher = {str(metric.metric): metric.higher_is_better for metric in task.metric_list}
    is_higher |= run.higher_is_better.get(name, {})
    for key, value in run.results[name].items():
        metric, _, how = key.partition(",")
        if isinstance(value, int | float) and metric not in _NOT_METRICS and not is_spread(metric):
            direction = {True: "higher", False: "lower", None: None}[is_higher.get(metric)]
            yield fields.score(metric_name(metric, how), repr(value), direction=direction)


def limited(board: dict[str, str], limit: object) -> dict[str, str]:
    """A run with `--limit` scores only some samples, so it gets its own board."""
    said = str(limit).removesuffix(".0")
    return board if said == "None" else board | {"dataset": f"{board['dataset']} (limit {said})"}


def metric_name(metric: str, how: str) -> str:
    return metric if how in ("", "none") else f"{metric} ({how})"


FORMAT = Format("lm-eval", _recognises, _read, takes_table=True)
