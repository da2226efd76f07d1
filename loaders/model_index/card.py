"""A Hugging Face model card. Its prose is not read: an arXiv link there may be anyone's paper."""

import re
from collections import Counter
from collections.abc import Iterator

from citewalk.graph import limits
from citewalk.graph.model.records import MethodRecord, Record, ResultRecord, ScoreRecord
from citewalk.graph.model.text import words
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.model_index.document import Part, as_one_method, parse
from citewalk.loaders.tables.checkpoints import model_at

_FRONT_MATTER = re.compile(r"\s*--- *\n(.*?)\n--- *(?:\n|$)", re.DOTALL)


def _recognises(file: InputFile) -> bool:
    has_index = re.search(r"(?m)^model[-_]index:", file.head)
    return file.head.lstrip().startswith("---") and bool(has_index)


def _read(file: InputFile) -> Iterator[Record]:
    if not (front := _FRONT_MATTER.match(file.text(limits.PAGE_SIZE))):
        raise file.refusal("its front matter is cut short")
    card = parse(file, front[1])
    for model in card.parts("modelindex"):
        name, read = model.name and model_at(model.name).name, list[Record]()
        for number, result in enumerate(results := model.parts("results"), 1):
            place = f"result {number} of {name}"
            read += file.record(place, _result, file, place, card, model, result)
        yield from as_one_method(read)
        if not results:
            yield from file.record(f"model {name}", lambda name: [MethodRecord(name=name)], name)


def _result(file: InputFile, place: str, card: Part, model: Part, result: Part) -> list[Record]:
    link = model.part("paper").text("url") or result.part("source").text("url")
    paper, links = fields.optional_paper(file, place, link)
    settings, named = _settings(result), model_at(model.name or "")
    record = fields.lenient(
        file,
        place,
        ResultRecord,
        task=result.part("task").text("name", "type") or "",
        dataset=_dataset(card, result.part("dataset")),
        method=named.name or None,
        scores=tuple(_scores(result, settings)),
        config=settings | named.settings,
        paper=paper,
        links=links,
    )
    return [record]


def _dataset(card: Part, dataset: Part) -> str:
    """The name includes subset and split, since Common Voice in two languages is two boards."""
    listed = card.parts("datasets")
    name = dataset.text("name", "type") or (listed[0].text() if len(listed) == 1 else None)
    if not name:
        raise ValueError("it names no dataset")
    subset = dataset.text("config", "args") or dataset.part("args").text("language")
    details = [
        detail
        for detail in (subset, dataset.part("split").text())
        if detail and detail != "default" and not set(words(detail)) <= set(words(name))
    ]
    return f"{name} ({', '.join(details)})" if details and dataset.fields else name


def _settings(result: Part) -> dict[str, str]:
    """The arguments of the task and dataset, such as shots, and those common to all metrics."""
    first, *others = [_arguments(m) for m in result.parts("metrics", "metric")] or [{}]
    shared = {n: value for n, value in first.items() if all(o.get(n) == value for o in others)}
    return _arguments(result.part("task")) | _arguments(result.part("dataset")) | shared


def _arguments(owner: Part) -> dict[str, str]:
    given = owner.part("args").values()
    return {name: text for name, text in given if name not in ("", "language")}


def _scores(result: Part, settings: dict[str, str]) -> Iterator[ScoreRecord]:
    """Metrics that share a name, such as "Test", are told apart by their types or arguments."""
    metrics = result.parts("metrics", "metric")
    names = Counter(metric.text("name") for metric in metrics)
    for metric in metrics:
        if name := metric.text("name", "type"):
            kind = metric.text("type")
            if names[name] > 1 and kind and kind.lower() not in name.lower():
                name = f"{name} {kind}"
            own = [f"{n}={text}" for n, text in _arguments(metric).items() if n not in settings]
            for part, raw in metric.part("value").values(name):
                yield fields.score(f"{part} ({', '.join(own)})" if own else part, raw)


FORMAT = Format("model-card", _recognises, _read)
