"""A loopback stand-in for the services, which enforces their documented limits."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from citewalk.graph.model.text import slug

HANG = "hang"
A, B, C, D = (f"2001.0000{n}" for n in range(1, 5))
KEY = "s3cret-key"


class Services(ThreadingHTTPServer):
    """`references` maps each arXiv id to the ids that it cites, or to None if they are withheld.

    `counts` has what Semantic Scholar says of a list's length, and `merged` OpenAlex's dead ids.
    `boards` has the successor's evaluations, by task and dataset, and `sources` arXiv's archives.
    `directions` has the successor's directions by metric, and `authors` each paper's (name, id).
    `script` holds answers to give first: (status, headers, body), HANG, or None to answer as usual.
    `recorded` maps the end of a path, with its offset or cursor, to a recorded body.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.references = {A: [B], B: [C], C: None, D: [A]}
        self.counts, self.titles, self.merged = {}, {}, set()
        self.boards, self.directions, self.sources, self.authors = {}, {}, {}, {}
        self.recorded, self.script, self.requests, self.times = {}, [], [], []
        self.failing = lambda ids: None  # The status with which a batch fails, or HANG.
        self.closing = threading.Event()

    def successor(self, path, query):
        """A task's id is its slug, and a dataset's is its name. None stands for a 404."""

        def page(rows):
            number, size = int(query["page"]), int(query["page_size"])
            assert size <= 100
            following = number + 1 if number * size < len(rows) else None
            listed = rows[(number - 1) * size : number * size]
            return {"count": len(rows), "next_page": following, "results": listed}

        boards = {(slug(task), data): rows for (task, data), rows in self.boards.items()}
        tasks = {slug(task): {"id": slug(task), "name": task} for task, _ in self.boards}
        match path.strip("/").split("/"):
            case ["datasets"]:  # An unknown task is ignored.
                wanted = [query["task"]] if query.get("task") in tasks else tasks
                names = dict.fromkeys(data for task, data in boards if task in wanted)
                return page(
                    [{"id": n, "name": n} for n in names if query.get("name", "") in n.lower()]
                )
            case ["evaluations"]:  # Only `best_rank` keeps its order from page to page.
                rows = boards.get((query["task_id"], query["dataset_id"]), [])
                is_stable = query["ordering"] == "best_rank" or query["page"] == "1"
                return page(rows if is_stable else rows[::-1])
            case ["datasets", data, "tasks"]:
                return {"results": [tasks[task] for task, other in boards if other == data]}
            case ["datasets", _, "tasks", _, "metrics"]:
                said = self.directions.items()
                return {"metrics": [{"metric_name": m, "metric_direction": d} for m, d in said]}
            case ["tasks", task]:
                return tasks.get(task)

    def citers(self, paper):
        return [citing for citing, cited in self.references.items() if paper in (cited or ())]

    def semantic_scholar(self, path, query, body):
        def brief(paper):
            name, number = self.authors.get(paper, ("Ola Berg", None))
            return {
                "paperId": paper.replace(".", "a").zfill(40),
                "externalIds": {"ArXiv": paper},
                "title": self.titles.get(paper, f"Paper {paper}"),
                "authors": [{"name": name, "authorId": number}],
            }

        def whole(paper):
            cited = self.references[paper]
            nested = {"references": cited and [*map(brief, cited), {"paperId": None}]}
            counts = {
                "citationCount": len(self.citers(paper)),
                "referenceCount": self.counts.get(paper, len(cited or ()) + 1),
            }
            return brief(paper) | counts | (nested if "references." in query["fields"] else {})

        def arxiv(spelling):
            return (
                spelling.removeprefix("ARXIV:")
                if ":" in spelling
                else spelling[-10:].replace("a", ".")
            )

        if path == "/paper/search/match":
            return {"data": [brief(paper) for paper in self.titles][:1]}
        if path == "/paper/batch":
            assert len(body["ids"]) <= 500
            return [whole(p) if p in self.references else None for p in map(arxiv, body["ids"])]
        _, _, spelling, side = path.split("/")
        offset, limit = int(query["offset"]), int(query["limit"])
        assert limit <= 1000
        assert offset + limit < 10_000
        if side == "papers":
            return {"data": [brief(p) for p, (_, own) in self.authors.items() if own == spelling]}
        listed = (self.citers if side == "citations" else self.references.get)(arxiv(spelling))
        if listed is None:
            return {"data": None}
        if since := query.get("publicationDateOrYear"):
            listed = [paper for paper in listed if f"20{paper[:2]}-{paper[2:4]}" >= since[:7]]
        key = "citingPaper" if side == "citations" else "citedPaper"
        said = (
            {"contexts": ["We follow them."], "intents": ["methodology"]} if len(listed) < 9 else {}
        )
        data = [{key: brief(paper), **said} for paper in listed[offset : offset + limit]]
        if side == "references" and offset + limit >= len(listed):
            data.append({key: {"paperId": None, "title": "Not known to the service"}})
        return {"data": data} | ({"next": offset + limit} if offset + limit < len(listed) else {})

    def openalex(self, query):
        def work(paper):
            return {
                "id": f"https://openalex.org/W{paper.replace('.', '')}",
                "doi": f"https://doi.org/10.1000/{paper}",
                "locations": [{"landing_page_url": f"http://arxiv.org/abs/{paper}"}],
                "referenced_works": [
                    f"W{p.replace('.', '')}" for p in self.references.get(paper) or ()
                ],
            }

        name, _, text = query["filter"].partition(":")
        values = text.split("|")
        assert max(len(values), int(query["per_page"])) <= 100
        works = [f"{value[1:5]}.{value[5:]}" for value in values if value not in self.merged]
        found = {
            "doi": [],
            "openalex": works,
            "cites": self.citers(works[0]) if works else [],
            "locations.landing_page_url": [
                v[-10:] for v in values[::2] if v[-10:] in self.references
            ],
        }[name]
        start = int(query.get("cursor", "*").strip("*") or 0)
        page = found[start : start + 100]
        return {
            "results": list(map(work, page)),
            "meta": {"next_cursor": str(start + 100) if page else None},
        }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        path, query = unquote(url.path), dict(parse_qsl(url.query))
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
        server.requests.append((self.path, self.headers))
        server.times.append(time.monotonic())
        answer = server.script.pop(0) if server.script else None
        if not answer and body and (status := server.failing(body["ids"])):
            answer = HANG if status == HANG else (status, {}, "")
        if len(self.path) > 4_094:
            answer = (400, {}, "Request Line is too large")
        if answer == HANG:
            server.closing.wait(30)
            return
        recorded = server.recorded.get(
            (path.rpartition("/")[2], query.get("offset", query.get("cursor")))
        )
        if not answer and recorded:
            answer = (200, {}, recorded)
        if not answer and path.startswith("/e-print/"):
            source = server.sources.get(path.removeprefix("/e-print/"))
            answer = (200, {}, source) if source else (404, {}, "")
        if not answer and path.startswith(("/datasets/", "/evaluations/", "/tasks/")):
            found = server.successor(path, query)
            answer = (404 if found is None else 200, {}, json.dumps(found))
        if not answer:
            found = (
                server.openalex(query)
                if path == "/works"
                else server.semantic_scholar(path, query, body)
            )
            answer = (200, {}, json.dumps(found))
        status, headers, text = answer
        content = text.encode() if isinstance(text, str) else text
        self.send_response(status)
        for header in ({"content-length": len(content)} | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET  # noqa: N815

    def handle(self):
        with suppress(ConnectionError):  # The client was killed.
            super().handle()

    def log_message(self, *_):
        pass
