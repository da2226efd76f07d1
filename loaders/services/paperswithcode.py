"""The API of the archive's successor, paperswithcode.co."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from citewalk.graph.model.records import Record, ResultRecord
from citewalk.loaders import fields
from citewalk.loaders.containers.jsonfile import Shape, shaped
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.paperswithcode.papers_and_code import mentioned
from citewalk.loaders.services.service import Client, expect

_PAGE = 100
_ONE_ROW = ("paper_id", "model_name", "harness", "external")


class Named(NamedTuple):
    id: str
    name: str


class _Evaluation(Shape):
    id: str
    metrics: dict[str, str | bool | None]
    model_name: str = ""
    harness: str = ""
    uses_additional_data: bool = False
    num_parameters: int | None = None
    external: bool = False
    source_url: str = ""
    evaluated_on: str = ""
    paper_title: str = ""
    paper_arxiv_id: str = ""
    paper_published_date: str = ""
    code_url: str = ""


class PapersWithCode(Client):
    name = "pwc"
    title = "paperswithcode.co"
    default_url = "https://paperswithcode.co/api/v1"
    seconds_between_requests = 1.0  # It allows 60 lists a minute.

    def datasets(self, name: str, task: str | None) -> list[Named]:
        """Find datasets whose names contain `name`. The API ignores an unknown task."""
        query = {"name": name} | ({"task": task} if task else {})
        return list(map(_named, self._listed("/datasets/", query)))

    def tasks(self, dataset: Named) -> list[Named]:
        answer = self.request(f"/datasets/{quote(dataset.id, safe='')}/tasks/", {})
        return list(map(_named, expect(expect(answer, dict).get("results"), list)))

    def results(
        self, task: Named, dataset: Named, board: dict[str, str], account: InputFile
    ) -> Iterator[Record]:
        """`best_rank` is the one order without ties, across which pages would lose rows."""
        query = {"task_id": task.id, "dataset_id": dataset.id, "ordering": "best_rank"}
        for number, raw in enumerate(_joined(self._listed("/evaluations/", query)), 1):
            place = f"evaluation {number}"
            yield from account.record(place, _result, account, place, board, raw, key=repr(raw))

    def _listed(self, path: str, query: dict[str, str]) -> Iterator[Any]:
        page = 1
        while page:
            answer = expect(self.request(path, query | {"page": page, "page_size": _PAGE}), dict)
            yield from expect(answer.get("results"), list)
            page = page + 1 if answer.get("next_page") and answer["results"] else 0


def _joined(evaluations: Iterable[Any]) -> list[Any]:
    """One row may come as a record for each metric. Records that disagree stay apart."""
    rows, by_model = [], defaultdict[str, list[Any]](list)
    for raw in evaluations:
        if not isinstance(raw, dict) or not isinstance(scores := raw.get("metrics"), dict):
            rows.append(raw)
            continue
        kin = by_model[repr([raw.get(name) for name in _ONE_ROW])]
        fitting = (r for r in kin if all(r["metrics"].get(n, v) == v for n, v in scores.items()))
        if row := next(fitting, None):
            row["metrics"] |= scores
        else:
            kin.append(raw)
            rows.append(raw)
    return rows


def _named(raw: object) -> Named:
    said = expect(raw, dict)
    return Named(str(said.get("id")), expect(said.get("name"), str))


def _result(account: InputFile, place: str, board: dict[str, str], raw: object) -> list[Record]:
    """An `external` score was measured by someone else, so its paper is only the model's origin."""
    row = shaped(account, place, _Evaluation, raw)
    address = row.paper_arxiv_id and f"https://arxiv.org/abs/{row.paper_arxiv_id}"
    paper, _ = mentioned(account, place, address, row.paper_title)
    config = {
        "extra training data": row.uses_additional_data,
        "harness": row.harness,
        "Parameters": row.num_parameters,
    }
    result = fields.lenient(
        account,
        place,
        ResultRecord,
        **board,
        **{"origin" if row.external else "paper": paper and paper.ids[0]},
        label=f"pwc-{row.id}",
        method=row.model_name.strip() or None,
        scores=[fields.score(name, str(raw)) for name, raw in row.metrics.items() if raw],
        config={name: value for name, value in config.items() if value},
        links=[row.source_url] * row.source_url.startswith("http"),
        repositories=[row.code_url] * bool(row.code_url),
        date=account.optional(
            place, fields.read_date, row.evaluated_on or row.paper_published_date
        ),
    )
    return [result, paper] if paper else [result]
