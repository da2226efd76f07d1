"""Hugging Face's `MODEL/.eval_results/*.yaml`. It names no model and no metric."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from citewalk.graph import limits
from citewalk.graph.model.records import Record, ResultRecord
from citewalk.graph.model.text import squash
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.model_index.document import Part, parse
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.tables.boards import Boards

FOLDER = ".eval_results"
_TASK = "Hugging Face Evaluation"


def _recognises(file: InputFile) -> bool:
    keys = set(re.findall(r"(?m)^(?:- |  )(dataset|value):", file.head))
    return len(keys) == 2 and file.name.lower().endswith((".yaml", ".yml"))


def _read(file: InputFile) -> Iterator[Record]:
    model = _model(file)
    entries = Part({"all": parse(file, file.text(limits.PAGE_SIZE)).raw}).parts("all")
    boards, records = Boards(file, map(_dataset, entries)), list[Record]()
    for number, entry in enumerate(entries, 1):
        place = f"entry {number}"
        records += file.record(place, _result, file, place, boards, model, entry)
    yield from with_layout(file, records)


def _model(file: InputFile) -> str:
    """The model is named by its folder, which in the cache is `models--OWNER--NAME/snapshots/…`."""
    whole = (file.link or str(file.path.absolute())) if file.is_local else urlsplit(file.name).path
    above, found, _ = whole.replace("\\", "/").rpartition(f"/{FOLDER}/")
    if not found:
        raise file.refusal(f"it names no model. Keep it in a folder MODEL/{FOLDER}")
    if on_hub := re.search(r"models--(.+)/snapshots/[^/]+$|^/(.+)/(?:raw|resolve)/[^/]+$", above):
        return (on_hub[1] or on_hub[2]).replace("--", "/")
    return above.rpartition("/")[2]


def _dataset(entry: Part) -> str:
    name = (entry.part("dataset").text("id") or "").rpartition("/")[2]
    part = entry.part("dataset").text("taskid") or "default"
    return name if squash(part) in ("default", squash(name)) or not name else f"{name} ({part})"


def _result(file: InputFile, place: str, boards: Boards, model: str, entry: Part) -> list[Record]:
    if not (value := entry.text("value")):
        raise ValueError("it has no value")
    link = entry.part("source").text("url")
    paper, links = fields.optional_paper(file, place, link)
    result = fields.lenient(
        file,
        place,
        ResultRecord,
        **boards.of(_dataset(entry), _TASK),
        method=model,
        home=_TASK,
        scores=[fields.score("Score", value)],
        config={"notes": notes} if (notes := entry.text("notes")) else {},
        paper=paper,
        links=links,
        date=file.optional(place, fields.read_date, entry.text("date")),
    )
    return [result]


FORMAT = Format("eval-results", _recognises, _read, takes_table=True)
