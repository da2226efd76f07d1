"""A Hugging Face model card. Its prose is not read: an arXiv link there may be anyone's paper."""

import re
from collections import Counter
from collections.abc import Iterator

from citewalk.graph import limits
from citewalk.graph.model.records import MethodRecord, Record, ResultRecord, ScoreRecord
from citewalk.graph.model.text import words
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.model_index.document import Part, parse

_FRONT_MATTER = re.compile(r"\s*--- *\n(.*?)\n--- *(?:\n|$)", re.DOTALL)


def _recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith("---") and bool(
        re.search(r"(?m)^model[-_]index:", file.head)
    )


def _read(file: InputFile) -> Iterator[Record]:
    if not (front := _FRONT_MATTER.match(file.text(limits.PAGE_SIZE))):
        raise file.refusal("its front matter is cut short")
    card = parse(file, front[1])
    for model in card.parts("modelindex"):
        name = model.text("name")
        for number, result in enumerate(results := model.parts("results"), 1):
            place = f"result {number} of {name}"
            yield from file.record(place, _result, file, place, card, model, result)
        if not results:
            yield from file.record(f"model {name}", lambda name: [MethodRecord(name=name)], name)


def _result(file: InputFile, place: str, card: Part, model: Part, result: Part) -> list[Record]:
    link = model.part("paper").text("url") or result.part("source").text("url")
    paper, links = file.optional(place, fields.paper_or_link, link) or (None, ())
    record = fields.lenient(
        file,
        place,
        ResultRecord,
        task=result.part("task").text("name", "type") or "",
        dataset=_dataset(card, result.part("dataset")),
        method=model.text("name"),
        scores=tuple(_scores(result)),
        paper=paper,
        links=links,
    )
    return [record]


def _dataset(card: Part, dataset: Part) -> str:
    """Its subset and split belong to its name: Common Voice in two languages is two boards."""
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


def _scores(result: Part) -> Iterator[ScoreRecord]:
    """Metrics that share a name, such as "Test", are told apart by their types."""
    metrics = result.parts("metrics", "metric")
    names = Counter(metric.text("name") for metric in metrics)
    for metric in metrics:
        if (name := metric.text("name", "type")) and (raw := metric.part("value").text()):
            kind = metric.text("type")
            is_shared = names[name] > 1 and kind and kind.lower() not in name.lower()
            yield fields.score(f"{name} {kind}" if is_shared else name, raw)


FORMAT = Format("model-card", _recognises, _read)
