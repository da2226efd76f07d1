"""MTEB's results: `MODEL/REVISION/TASK.json`, with the model described in `model_meta.json`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citewalk.graph.model import ids
from citewalk.graph.model.records import MethodRecord, Record, ResultRecord
from citewalk.loaders import fields
from citewalk.loaders.bibliographies.reference import ids_in
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in
from citewalk.loaders.input.file import Format, InputFile, UnwantedError
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.tables.boards import Boards
from citewalk.loaders.tables.checkpoints import model_at, short_revision

_TASK = "MTEB"
_META = "model_meta.json"
_NO_SCORE = re.compile(r"^nauc_|_(?:threshold|std)$")
# A model's folder is OWNER__NAME. Where it has no owner, the revision is told by its own form.
_REVISION = re.compile(r"[0-9a-f]{7,40}|v?\d[\d._-]*|main|master|latest|external|no_revision\w*")
_UNSAID = re.compile(r"no_\w+_available")


class _Model(Shape):
    name: str = ""
    revision: str = ""
    release_date: str = ""
    n_parameters: int | None = None
    citation: str = ""
    experiment: str = ""

    @property
    def paper(self) -> str | None:
        return min(ids_in([self.citation]), key=ids.preference, default=None)


class _Task(Shape):
    task_name: str
    dataset_revision: str = ""
    scores: dict[str, list[dict[str, Any]]]


def _read(file: InputFile) -> Iterator[Record]:
    task, model = jsonfile.only(file, _Task, "a result of MTEB"), _model(file)
    runs = [
        (_dataset(task.task_name, str(scores.get("hf_subset")), split), split, scores)
        for split, subsets in task.scores.items()
        for scores in subsets
    ]
    boards = Boards(file, (dataset for dataset, _, _ in runs))
    found = (file.record(run[0], _result, file, boards, model, task, *run) for run in runs)
    yield from with_layout(file, (record for records in found for record in records))


def _dataset(name: str, subset: str, split: str) -> str:
    details = [detail for detail in (subset, split) if detail not in ("None", "default", "test")]
    return f"{name} ({', '.join(details)})" if details else name


def _model(file: InputFile) -> _Model:
    """Read `model_meta.json`, and take what it lacks from the names of the folders."""
    if not file.is_local:
        raise file.refusal("MTEB's folders name the model, so load a copy of them")
    folder = file.path.resolve().parent
    described = _Model()
    if Path(folder, _META).is_file():
        meta = InputFile(folder / _META, str(folder / _META), file.options)
        described = jsonfile.only(meta, _Model, "a model of MTEB")
    if folder.parent.name == "experiments" and "__" in folder.parent.parent.parent.name:
        described.experiment, folder = folder.name, folder.parent.parent
    may_be_revision = "__" in folder.parent.name or _REVISION.fullmatch(folder.name)
    is_revision = may_be_revision and "__" not in folder.name
    if not described.name or _UNSAID.search(described.name):
        described.name = (folder.parent if is_revision else folder).name.replace("__", "/")
    revision = described.revision or (folder.name if is_revision else "")
    described.revision = "" if _UNSAID.search(revision) else revision
    return described


def _result(
    file: InputFile,
    boards: Boards,
    model: _Model,
    task: _Task,
    dataset: str,
    split: str,
    said: dict[str, Any],
) -> list[Record]:
    scores = [
        fields.score(name, repr(value), direction="higher" if name == "main_score" else None)
        for name, value in sorted(said.items(), key=lambda item: item[0] != "main_score")
        if isinstance(value, int | float) and not _NO_SCORE.search(name)
    ]
    if not scores:
        raise UnwantedError("subsets with no score")
    named = model_at(model.name)
    config = {
        "split": split,
        "revision": short_revision(model.revision),
        "dataset revision": short_revision(task.dataset_revision),
        "experiment": model.experiment,
        "Parameters": model.n_parameters,
    } | named.settings
    result = fields.lenient(
        file,
        dataset,
        ResultRecord,
        **boards.of(dataset, _TASK),
        method=named.name,
        home=_TASK,
        origin=model.paper,
        scores=scores,
        config={name: value for name, value in config.items() if value},
        date=file.optional(dataset, fields.read_date, model.release_date),
    )
    return [result]


def _read_model(file: InputFile) -> Iterator[Record]:
    model = _model(file)
    names = [model_at(model.name).name] if model.paper else []
    yield from file.record(
        "the model", lambda: [MethodRecord(name=name, origin=model.paper) for name in names]
    )


FORMATS = (
    Format(
        "mteb", lambda file: {"scores", "main_score"} <= keys_in(file.head), _read, takes_table=True
    ),
    Format(
        "mteb-model",
        lambda file: file.path.name == _META and "revision" in keys_in(file.head),
        _read_model,
    ),
)
