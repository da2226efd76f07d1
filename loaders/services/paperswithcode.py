"""The API of the archive's successor, paperswithcode.co."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from citewalk.graph.model.records import Record, ResultRecord
from citewalk.graph.model.text import slug
from citewalk.loaders import fields
from citewalk.loaders.containers.jsonfile import Shape, shaped
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.paperswithcode.papers_and_code import mentioned
from citewalk.loaders.services.service import Client, RequestFailedError, expect

_PAGE = 100
_ONE_ROW = ("paper_id", "model_name", "harness", "external")
_ON_ARXIV = re.compile(r"/paper/(\d{4}\.\d{4,5})(?:v\d+)?")  # How the site links to arXiv.
_DIRECTIONS = {"higher_is_better": "higher", "lower_is_better": "lower"}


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
    result_url: str = ""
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

    def task_called(self, name: str) -> Named | None:
        answer = self.request(f"/tasks/{slug(name)}", {})
        return None if answer is None else _named(answer)

    def datasets_of(self, task: Named) -> list[Named]:
        query = {"task": task.id, "min_eval_count": "1"}
        return list(map(_named, self._listed("/datasets/", query)))

    def tasks(self, dataset: Named) -> list[Named]:
        answer = self.request(f"/datasets/{quote(dataset.id, safe='')}/tasks/", {})
        return (
            list(map(_named, expect(expect(answer, dict).get("results"), list))) if answer else []
        )

    def results(
        self, task: Named, dataset: Named, board: dict[str, str], account: InputFile
    ) -> Iterator[Record]:
        """The other orders have ties, so rows would go missing between their pages."""
        query = {"task_id": task.id, "dataset_id": dataset.id, "ordering": "best_rank"}
        evaluations, directions = (
            self._listed("/evaluations/", query),
            self._directions(task, dataset),
        )
        for number, raw in enumerate(_joined(evaluations), 1):
            place = f"evaluation {number}"
            said = account, place, board, directions, raw
            yield from account.record(place, _result, *said, key=repr(raw))

    def _directions(self, task: Named, dataset: Named) -> dict[str, str | None]:
        ends = (quote(part.id, safe="") for part in (dataset, task))
        answer = expect(self.request("/datasets/{}/tasks/{}/metrics".format(*ends), {}) or {}, dict)
        metrics = (expect(metric, dict) for metric in expect(answer.get("metrics") or [], list))
        return {
            str(metric.get("metric_name")): _DIRECTIONS.get(str(metric.get("metric_direction")))
            for metric in metrics
        }

    def _listed(self, path: str, query: dict[str, str]) -> list[Any]:
        """A list that changes between its pages would lose rows, so it is held to its count."""
        rows, page = dict[str, Any](), 1
        while page:
            answer = expect(self.request(path, query | {"page": page, "page_size": _PAGE}), dict)
            listed = expect(answer.get("results"), list)
            rows |= {repr(row.get("id") if isinstance(row, dict) else row): row for row in listed}
            page = page + 1 if answer.get("next_page") and listed else 0
        if isinstance(counted := answer.get("count"), int) and len(rows) < counted:
            raise RequestFailedError(f"it listed {len(rows):,} rows of {counted:,}", 200)
        return list(rows.values())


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


def _result(
    account: InputFile,
    place: str,
    board: dict[str, str],
    directions: dict[str, str | None],
    raw: object,
) -> list[Record]:
    """An `external` score is from someone else's page, so its paper is only the model's origin."""
    row = shaped(account, place, _Evaluation, raw)
    links = [url for url in (row.source_url, row.result_url) if url.startswith("http")]
    own_page = row.result_url if not row.external and row.result_url in links else ""
    address = f"https://arxiv.org/abs/{row.paper_arxiv_id}" if row.paper_arxiv_id else own_page
    paper, _ = mentioned(account, place, address, row.paper_title)
    if not paper:
        paper, _ = mentioned(account, place, "", row.paper_title)
    on_arxiv = _ON_ARXIV.fullmatch(row.source_url) if row.external else None
    source, _ = mentioned(account, place, on_arxiv[1] if on_arxiv else "", "")
    scores = (fields.score(name, str(raw)) for name, raw in row.metrics.items() if raw)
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
        paper=(source and source.ids[0]) if row.external else (paper and paper.ids[0]),
        origin=paper.ids[0] if paper and row.external else None,
        label=f"pwc-{row.id}",
        method=row.model_name.strip() or None,
        scores=[s.model_copy(update={"direction": directions.get(s.name)}) for s in scores],
        config={name: value for name, value in config.items() if value},
        links=links[:1],
        repositories=[row.code_url] * bool(row.code_url),
        date=account.optional(
            place, fields.read_date, row.evaluated_on or row.paper_published_date
        ),
    )
    return [result, *filter(None, (paper, source))]
