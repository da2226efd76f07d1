"""A record of Every Eval Ever: one model's scores from one source, and who evaluated it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isfinite
from typing import Any

from pydantic import Field, StrictFloat

from citewalk.graph.model.privacy import public_text
from citewalk.graph.model.records import Record, ResultRecord, ScoreRecord
from citewalk.graph.model.text import shorten, squash
from citewalk.loaders import fields
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in
from citewalk.loaders.input.file import Format, InputFile, UnwantedError
from citewalk.loaders.results import runs
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.tables.boards import Boards
from citewalk.loaders.tables.checkpoints import model_at

_HOME = "Every Eval Ever"
_GENERATION = ("temperature", "top_p", "top_k", "max_tokens", "reasoning", "max_attempts")
_OF_MODEL = re.compile(r"precision|quantization|revision|agent(?:_name)?|reasoning_effort")
_SELF_REPORTED = re.compile(r"(?:is)?selfreport(?:ed)?")
# It copies scores from papers, and its records call it a third party all the same.
_COPIER = "paperswithcode"


class _Detailed(Shape):
    additional_details: dict[str, Any] | None = None

    @property
    def details(self) -> dict[str, Any]:
        return self.additional_details or {}


class _Source(_Detailed):
    source_name: str | None = None
    source_type: str | None = None
    source_organization_name: str | None = None
    evaluator_relationship: str | None = None


class _Model(_Detailed):
    name: str
    id: str = ""


class _Data(_Detailed):
    dataset_name: str = ""
    hf_split: str | None = None
    samples_number: int | None = None
    sample_ids: list[object] | None = None


class _Metric(_Detailed):
    evaluation_description: str | None = None
    metric_name: str | None = None
    metric_kind: str | None = None
    metric_parameters: dict[str, Any] | None = None
    lower_is_better: bool | None = None
    has_unknown_level: bool | None = None
    min_score: float | None = None


class _Uncertainty(Shape):
    num_samples: int | None = None


class _Score(Shape):
    score: StrictFloat | str | None
    details: dict[str, Any] | None = None
    uncertainty: _Uncertainty | None = None


class _Generation(_Detailed):
    generation_args: dict[str, Any] | None = None


class _Entry(Shape):
    evaluation_name: str
    evaluation_result_id: str = ""
    evaluation_timestamp: str = ""
    source_data: _Data | None = None
    metric_config: _Metric
    score_details: _Score
    generation_config: _Generation = Field(default_factory=_Generation)

    @property
    def label(self) -> str:
        """All that says what was measured."""
        return self.model_dump_json(exclude={"score_details"})


class _Run(Shape):
    source_metadata: _Source
    model_info: _Model
    evaluation_results: list[object]
    evaluation_timestamp: str = ""
    eval_library: dict[str, Any] = Field(default_factory=dict)
    evaluation_source: dict[str, Any] = Field(default_factory=dict)  # Before version 0.1.
    source_data: object = None  # Since version 0.2 each entry has its own.

    @property
    def source(self) -> str:
        names = (
            self.source_metadata.source_name,
            self.evaluation_source.get("evaluation_source_name"),
            self.is_raw and self.eval_library.get("name"),
            self.publisher,
        )
        return public_text(str(next((n for n in names if n and n != "unknown"), _HOME)))

    @property
    def publisher(self) -> str | None:
        name = fields.stated(self.source_metadata.source_organization_name)
        return public_text(name) if name and name.lower() != "unknown" else None

    @property
    def is_raw(self) -> bool:
        """Whether it was made from a harness's output, and not from a page of scores."""
        return self.source_metadata.source_type == "evaluation_run"

    def data(self, entry: _Entry) -> _Data:
        shared = self.source_data if isinstance(self.source_data, dict) else {}
        return entry.source_data or _Data(**shared)


def _recognises(file: InputFile) -> bool:
    keys = keys_in(file.head)
    return "evaluation_results" in keys and not keys.isdisjoint(("model_info", "metric_config"))


def _read(file: InputFile) -> Iterator[Record]:
    run = jsonfile.only(file, _Run, f"a record of {_HOME}")
    entries = list(_entries(file, run))
    boards = Boards(file, (dataset for _, dataset, _ in entries))
    names = Counter((dataset, _metric(entry)) for _, dataset, entry in entries)
    labels, records = Counter(entry.label for _, _, entry in entries), list[Record]()
    for place, dataset, entry in entries:
        if run.is_raw and labels[entry.label] > 1:  # As from two reducers, mean and maximum.
            file.skip(place, "nothing tells it from another score of the same run")
            continue
        metric = _metric(entry)
        if names[dataset, metric] > 1:  # As from two scorers.
            metric = entry.evaluation_result_id or metric
        records += file.record(place, _result, file, place, boards, run, entry, dataset, metric)
    yield from with_layout(file, _gathered(records))


def _entries(file: InputFile, run: _Run) -> Iterator[tuple[str, str, _Entry]]:
    """Each entry with its place and its dataset."""
    for number, raw in enumerate(run.evaluation_results, 1):
        place = f"result {number}"
        try:
            entry = jsonfile.shaped(file, place, _Entry, raw)
            name, data = entry.evaluation_name, run.data(entry).dataset_name
        except ValueError as error:
            file.skip(place, error)
            continue
        # Early records of Inspect's runs have the scorer's name in place of the task's.
        is_vague = run.is_raw and not entry.metric_config.metric_name
        is_vague &= squash(data) not in squash(name)
        yield place, public_text(f"{data} ({name})" if is_vague else name), entry


def _metric(entry: _Entry) -> str:
    """Before version 0.2.2 only the description names the metric, as in "F1 on Quiz"."""
    said, name = entry.metric_config, entry.evaluation_name
    described = said.evaluation_description or ""
    short = re.fullmatch(rf"(.{{1,40}}) on {re.escape(name)}|(\S{{1,40}})", described)
    names = (said.metric_name, said.metric_kind, short and (short[1] or short[2]))
    metric = next((text for text in names if text and squash(text) != squash(name)), "Score")
    k = (said.metric_parameters or {}).get("k")
    return metric if k is None or str(k) in metric else f"{metric} (k={k})"


def _result(
    file: InputFile, place: str, boards: Boards, run: _Run, entry: _Entry, dataset: str, metric: str
) -> list[Record]:
    board, data = boards.of(dataset, run.source), run.data(entry)
    counted = (entry.score_details.uncertainty or _Uncertainty()).num_samples
    done = min(filter(None, (counted, len(data.sample_ids or ()))), default=None)
    if not (score := runs.asked_for(file, _score(entry, metric))):
        raise UnwantedError(f"scores of “{shorten(metric, 60)}”, which --metric leaves out")
    said = run.model_info
    model = model_at(said.name if said.id.partition("/")[0] == "unknown" else said.id or said.name)
    result = fields.lenient(
        file,
        place,
        ResultRecord,
        **(runs.part_of(board, done, data.samples_number) if data.samples_number else board),
        **_provenance(run, entry),
        method=model.name,
        home=_HOME,
        scores=[score],
        config=model.settings | _settings(run, entry),
        date=file.optional(place, runs.day, entry.evaluation_timestamp or run.evaluation_timestamp),
    )
    return [result]


def _score(entry: _Entry, metric: str) -> ScoreRecord:
    """A score of -1 stands for none, unless the metric's range includes it."""
    said, value = entry.metric_config, entry.score_details.score
    if isinstance(value, str):
        raise ValueError(f"its score “{shorten(value, 40)}” is text, and not a number")
    if runs.is_dispersion(metric) or runs.is_dispersion(said.metric_name or ""):
        raise UnwantedError("deviations and standard errors")
    has_range = said.min_score is not None and not said.has_unknown_level
    is_unknown = value == -1 and not has_range
    if value is None or not isfinite(value) or is_unknown or _is_below(value, said.min_score):
        raise UnwantedError("entries with a placeholder, such as -1, for a score")
    direction = {True: "lower", False: "higher", None: None}[said.lower_is_better]
    return fields.score(metric, repr(value), direction=direction)


def _is_below(value: float, lowest: float | None) -> bool:
    return lowest is not None and value < min(lowest, 0)


def _settings(run: _Run, entry: _Entry) -> dict[str, Any]:
    generation, data = entry.generation_config, run.data(entry)
    arguments, metric = generation.generation_args or {}, entry.metric_config
    limits = arguments.get("eval_limits")
    said = {
        **{name: v for name, v in run.model_info.details.items() if _OF_MODEL.fullmatch(name)},
        **{name: arguments.get(name) for name in _GENERATION},
        **(limits if isinstance(limits, dict) else {}),
        **generation.details,
        # On a page of scores, the split may be that of the table which holds them.
        "split": data.hf_split if run.is_raw else None,
        "published by": run.publisher,
    }
    styles = (str(part.details.get("prompt_style", "")) for part in (metric, data))
    texts = (entry.evaluation_name, metric.evaluation_description or "", *styles)
    return runs.kept_settings(said, *texts)


def _provenance(run: _Run, entry: _Entry) -> dict[str, str]:
    """A third party's record of a score that it only passes on says nothing of who ran it."""
    who, relationship = run.publisher or "its source", run.source_metadata.evaluator_relationship
    if relationship == "first_party":
        return {"self_report": f"{who} gives it as a run by the model's developer"}
    details = (run.source_metadata.details, run.model_info.details, entry.score_details.details)
    is_copied = _COPIER in squash(run.source) or any(
        _SELF_REPORTED.fullmatch(squash(name if fields.is_yes(str(value)) else str(value)))
        for said in details
        for name, value in (said or {}).items()
    )
    if relationship != "third_party" or is_copied:
        return {}
    return {"reproduction": f"{who} gives it as a run by a third party"}


def _gathered(records: list[Record]) -> Iterator[ResultRecord]:
    """Make one result of the entries that differ only in their metric."""
    alike = defaultdict(list)
    for record in (record for record in records if isinstance(record, ResultRecord)):
        alike[record.model_dump_json(exclude={"scores"})].append(record)
    for group in alike.values():
        scores = tuple(score for record in group for score in record.scores)
        is_one = len({score.name for score in scores}) == len(scores)
        yield from [group[0].model_copy(update={"scores": scores})] if is_one else group


FORMAT = Format("every-eval-ever", _recognises, _read, takes_table=True)
