"""The archive's leaderboards, which are nested in tasks, subtasks, datasets and subdatasets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from citewalk.graph.model.records import BenchmarkRecord, Record, ResultRecord
from citewalk.graph.model.text import slug, squash, words
from citewalk.graph.vocabulary import word_set
from citewalk.loaders import fields
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Items, Shape, keys_in, shaped
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.paperswithcode.papers_and_code import mentioned

_WHY_OWN = "its row links this paper, and no unrelated row of the board does"
_QUALIFIERS = word_set("method-qualifiers")


class _Task(Shape):
    task: str = ""
    datasets: list[Any] = Field(default_factory=list)
    subtasks: list[Any] = Field(default_factory=list)


class _Dataset(Shape):
    dataset: str = ""
    subdataset: str = ""
    description: str = ""
    subdatasets: list[Any] = Field(default_factory=list)
    sota: dict[str, list[Any] | None] = Field(default_factory=dict)


class _Link(Shape):
    url: str | None = None


class _Row(Shape):
    model_name: str = ""
    metrics: dict[str, str | bool | None] = Field(default_factory=dict)
    paper_title: str = ""
    paper_url: str = ""
    paper_authors: tuple[str, ...] = ()
    paper_date: object = None
    uses_additional_data: bool = False
    code_links: tuple[_Link, ...] = ()


def read_tables(file: InputFile, found: Items) -> Iterator[Record]:
    for place, raw in found:
        yield from _task(file, place, raw)


def _task(file: InputFile, place: str, raw: object, *parents: str) -> Iterator[Record]:
    try:
        task = shaped(file, place, _Task, raw)
    except ValueError as error:
        file.skip(place, error)
        return
    pending = [("", dataset) for dataset in reversed(task.datasets)]
    while pending:
        parent, entry = pending.pop()
        if not isinstance(entry, dict):
            file.skip(f"{place}, {task.task}", "a dataset is not a record")
            continue
        dataset = shaped(file, place, _Dataset, entry)
        name = _within(parent, dataset.subdataset or dataset.dataset)
        rows, metrics = (dataset.sota.get(part) or [] for part in ("rows", "metrics"))
        yield from read_board(file, task.task, name, rows, metrics, dataset.description, parents)
        pending += [(name, part) for part in reversed(dataset.subdatasets)]
    for subtask in task.subtasks:
        yield from _task(file, place, subtask, *parents, task.task)


def _within(parent: str, name: str) -> str:
    """Name a subdataset "Parent (General)", unless its name already contains the parent's."""
    return name if slug(parent) in slug(name) else f"{parent} ({name})"


def read_board(
    file: InputFile,
    task: str,
    name: str,
    rows: list[Any],
    metrics: list[Any],
    about: str = "",
    parents: Sequence[str] = (),
) -> Iterator[Record]:
    own = _papers_with_one_method(rows)
    copies: Counter[str] = Counter()
    loaded, repeats = file.tally.loaded, file.tally.repeats
    for number, raw in enumerate(rows, 1):
        place = f"{task} on {name}, row {number}"
        # A table that is listed twice loads once, but equal rows within a table stay distinct.
        copies[content := repr(raw)] += 1
        key = hash((task, name, content, copies[content]))
        yield from file.record(place, _row, file, place, task, name, raw, own, key=key)
    if file.tally.loaded > loaded or (parents and file.tally.repeats > repeats):
        names = (str(metric).strip() for metric in metrics if metric)
        yield fields.lenient(
            file,
            f"{task} on {name}",
            BenchmarkRecord,
            task=task,
            dataset=name,
            description=about.strip() or None,
            metrics=tuple({"name": metric} for metric in names if metric),
            parent_tasks=tuple(filter(str.strip, parents)),
        )


def _papers_with_one_method(rows: list[Any]) -> set[str]:
    """The papers whose rows all name variants of one method. Others list baselines too."""
    families = defaultdict(list)
    for row in rows:
        if isinstance(row, dict):
            families[str(row.get("paper_url"))].append(str(row.get("model_name")))
    return {url for url, names in families.items() if len(names) == 1 or _are_related(names)}


def _are_related(names: list[str]) -> bool:
    stems = (word for word in words(names[0]) if word not in _QUALIFIERS and word.isalpha())
    return any(all(stem in squash(name) for name in names) for stem in stems if len(stem) > 2)


def _row(
    file: InputFile, place: str, task: str, dataset: str, raw: object, own: set[str]
) -> list[Record]:
    row = shaped(file, place, _Row, raw)
    paper, links = mentioned(file, place, row.paper_url, row.paper_title, row.paper_authors)
    written = ((name, str(raw).strip()) for name, raw in row.metrics.items() if raw is not None)
    scores = (file.optional(place, lambda pair: fields.score(*pair), w) for w in written if w[1])
    result = fields.lenient(
        file,
        place,
        ResultRecord,
        task=task,
        dataset=dataset,
        method=row.model_name.strip() or None,
        scores=tuple(filter(None, scores)),
        config={"extra training data": True} if row.uses_additional_data else {},
        paper=paper and paper.ids[0],
        own_method=_WHY_OWN if paper and row.paper_url in own else None,
        links=links,
        repositories=tuple(link.url for link in row.code_links if link.url),
        date=file.optional(place, fields.read_date, str(row.paper_date or "")),
    )
    is_news = paper and paper.title and file.is_first((paper.ids[0], paper.title))
    return [result, paper] if paper and is_news else [result]


FORMAT = Format(
    "pwc-evaluations",
    lambda file: "sota" in keys_in(file.head) or {"datasets", "subtasks"} <= keys_in(file.head),
    lambda file: read_tables(file, jsonfile.items(file)),
)
