"""Inspect's logs: a JSON file, or an `.eval` archive, of which only the header is unpacked."""

import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from math import isfinite
from typing import Any

from pydantic import Field, model_validator

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.records import Record, ResultRecord, ScoreRecord
from citewalk.loaders import fields
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in
from citewalk.loaders.input.decoding import ZIP
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.results import runs
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.results.lm_eval import KEPT, metric_name
from citewalk.loaders.tables.boards import Boards, listed
from citewalk.loaders.tables.checkpoints import Model, model_at

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_TASK = "Inspect"
_HEADERS = ("header.json", "_journal/start.json")  # The first is written when the run ends.
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_INDEX_OF_LOGS = re.compile(r'\s*(?:\[|{\s*"[^"]*\.(?:eval|json)")')
_LOCAL_PROVIDERS = ("hf", "vllm", "sglang")
_GENERATION = re.compile(r"temperature|top_[pk]|max_tokens|seed|best_of|effort|reasoning_\w+")
_BUDGET = re.compile(r"\w+_limit")


class _Metric(Shape):
    name: str = ""
    group: str = ""
    value: float | None
    params: dict[str, Any] = Field(default_factory=dict)

    def label(self, key: str) -> str:
        """A grouped metric has the name of its group as its key, and its own in a parameter."""
        inner = self.params.get("metric")
        kind = str(inner.get("name", "")) if isinstance(inner, dict) else self.group
        return f"{kind.rpartition('/')[2]}/{self.name or key}" if kind else key


class _Score(Shape):
    name: str
    scorer: str | None = None
    reducer: str | None = None
    scored_samples: int | None = None
    metrics: dict[str, _Metric] = Field(default_factory=dict)

    @property
    def label(self) -> str:
        """A scorer that gives several values has a score for each."""
        return self.name if self.scorer in (None, self.name) else f"{self.scorer}/{self.name}"


class _Results(Shape):
    total_samples: int = 0
    completed_samples: int | None = None
    logged_samples: int | None = None
    scores: list[_Score] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, said: object) -> object:
        if isinstance(said, dict) and isinstance(scorer := said.get("scorer"), dict):
            return said | {"scores": [{"metrics": said.get("metrics", {})} | scorer]}
        return said


class _Dataset(Shape):
    name: str | None = None
    samples: int | None = None
    sample_ids: list[object] | None = None


class _Config(Shape, extra="allow"):
    limit: int | tuple[int, int] | None = None
    sample_id: object = None
    epochs: int | None = None
    epochs_reducer: list[str] | None = None


class _Spec(Shape):
    task: str
    task_version: str = "0"
    task_args: dict[str, Any] = Field(default_factory=dict)
    solver: str | None = None
    created: str = ""
    dataset: _Dataset
    model: str
    model_args: dict[str, Any] = Field(default_factory=dict)
    model_generate_config: dict[str, Any] = Field(default_factory=dict)
    config: _Config

    @property
    def name(self) -> str:
        """A task that was given no name is called "task"."""
        name = self.dataset.name if self.task == "task" else None
        return re.split(r"[/\\]", name or self.task)[-1]


class _Plan(Shape):
    config: dict[str, Any] = Field(default_factory=dict)


class _Log(Shape):
    eval: _Spec
    status: str = "started"
    invalidated: bool = False
    plan: _Plan = Field(default_factory=_Plan)
    results: _Results = Field(default_factory=_Results)


def _recognises(file: InputFile) -> bool:
    if not file.starts_with(ZIP):
        is_log = {"eval", "task", "run_id", "created"} <= keys_in(file.head)
        return is_log and not _INDEX_OF_LOGS.match(file.head)
    return file.name.lower().endswith(".eval") or _HEADERS[1] in file.head[:100]


def _read(file: InputFile) -> Iterator[Record]:
    if file.starts_with(ZIP):
        content = file.part(_header(file))
    elif file.path.stat().st_size <= limits.DOCUMENT_SIZE:
        content = file
    else:
        raise file.refusal(
            f"a JSON log may hold at most {limits.DOCUMENT_SIZE >> 20} MB. "
            "`inspect log convert --to eval` makes a log that loads at any size"
        )
    log = jsonfile.only(content, _Log, "a log of Inspect")
    boards = Boards(file, [log.eval.name])
    yield from with_layout(file, file.record(log.eval.name, _results, file, boards, log))


def _header(file: InputFile) -> str:
    try:
        with zipfile.ZipFile(file.path) as archive:
            if not (names := [name for name in _HEADERS if name in archive.namelist()]):
                raise file.refusal(f"it is no log of Inspect: it holds no {_HEADERS[0]}")
            info = archive.getinfo(names[0])
            if info.file_size > limits.LINE_LENGTH or info.compress_type not in _PACKINGS:
                largest = limits.LINE_LENGTH >> 20
                raise file.refusal(f"its header is over {largest} MB, or packed in an unknown way")
            with archive.open(info) as member:
                # zipfile unpacks all that it reads at once, whatever size the member declares.
                return b"".join(iter(lambda: member.read(4096), b"")).decode()
    except InvalidInputError:
        raise
    except _DAMAGE as error:
        raise file.refusal("the log is cut short or damaged") from error


def _results(file: InputFile, boards: Boards, log: _Log) -> list[Record]:
    """One result, or one for each number of samples if the scorers did not all score the same."""
    spec, scorers = log.eval, log.results.scores
    if log.invalidated or log.status != "success":
        state = "invalidated" if log.invalidated else log.status
        raise ValueError(f"the run did not succeed: its log says “{state}”")
    board, model = boards.of(spec.name, _TASK), _model(spec)
    labels = {scorer.label for scorer in scorers}
    names, by_board = list[str](), defaultdict(list)
    for scorer in scorers:
        dataset = runs.part_of(board, *_samples(log, scorer))["dataset"]
        for score in _scores(spec, scorer, is_alone=len(labels) == 1):
            names.append(score.name)
            if picked := runs.asked_for(file, score):
                by_board[dataset].append(picked)
    if not by_board:
        raise ValueError(f"--metric names none of {listed(names)}" if names else "it has no score")
    config = _settings(log) | model.settings
    config |= {"scorer": labels.pop()} if len(labels) == 1 else {}
    return [
        fields.lenient(
            file,
            spec.name,
            ResultRecord,
            task=board["task"],
            dataset=dataset,
            method=model.name,
            home=_TASK,
            scores=scores,
            config=runs.kept_settings(config, spec.name),
            date=file.optional(spec.name, runs.day, spec.created),
        )
        for dataset, scores in by_board.items()
    ]


def _scores(spec: _Spec, scorer: _Score, is_alone: bool) -> Iterator[ScoreRecord]:
    reducers = spec.config.epochs_reducer or []
    reducer = scorer.reducer or (reducers[0] if len(reducers) == 1 else "mean")
    how = [scorer.label] * (not is_alone) + [reducer] * (reducer != "mean")
    for key, metric in scorer.metrics.items():
        name = metric.label(key)
        is_score = not runs.is_dispersion(name.partition("/")[0]) and not runs.is_dispersion(key)
        if is_score and metric.value is not None and isfinite(metric.value):
            yield fields.score(metric_name(name, ", ".join(how)), repr(metric.value))


def _samples(log: _Log, scorer: _Score) -> tuple[int | None, int | None]:
    """How many samples were scored, and how many the dataset has. None is not known."""
    spec, results = log.eval, log.results
    epochs, total, limit = spec.config.epochs or 1, spec.dataset.samples, spec.config.limit
    attempts = (results.total_samples or None, results.completed_samples, results.logged_samples)
    counts = [count // epochs for count in attempts if count is not None]
    counts += [] if scorer.scored_samples is None else [scorer.scored_samples]
    counts += [len(spec.dataset.sample_ids)] if spec.dataset.sample_ids else []
    if limit is not None:
        counts.append(limit if isinstance(limit, int) else limit[1] - limit[0])
    if total is None and limit is None and spec.config.sample_id is None:
        total = max(counts, default=None)
    return min(counts, default=None), total


def _model(spec: _Spec) -> Model:
    """Inspect puts a provider before the name. One that only runs local weights is left out."""
    provider, _, name = spec.model.partition("/")
    named = model_at(str(spec.model_args.get("model_path") or name))
    is_local = provider in _LOCAL_PROVIDERS or named.name != name
    return named if name and provider and is_local else model_at(spec.model)


def _settings(log: _Log) -> dict[str, object]:
    spec = log.eval
    generation = spec.model_generate_config | log.plan.config
    return {
        **spec.task_args,
        **{name: value for name, value in generation.items() if _GENERATION.fullmatch(name)},
        **{name: value for name, value in spec.config if _BUDGET.fullmatch(name)},
        **{name: spec.model_args[name] for name in KEPT if name in spec.model_args},
        **({"solver": spec.solver} if spec.solver else {}),
        "epochs": spec.config.epochs or 1,
        **({"task version": spec.task_version} if spec.task_version != "0" else {}),
    }


FORMAT = Format("inspect", _recognises, _read, takes_table=True)
