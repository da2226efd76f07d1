"""Helpers for writing tests."""

import csv
import io
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

import networkx as nx
import pytest
from hypothesis import settings
from neo4j import GraphDatabase, Query

import citewalk
from citewalk.api.catalogue import CATALOGUE
from citewalk.api.declaration import call
from citewalk.api.demo import EXAMPLES
from citewalk.api.present.actions import spelled
from citewalk.api.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
PAGE_NAMES = ("convai2", "cornell-movie-dialog", "dialogue-generation", "synthetic-data")
PAGES = [EXAMPLES / f"{name}.md" for name in PAGE_NAMES]
CONVAI2, OPT, BERT = "arxiv:1902.00098", "arxiv:2205.01068", "arxiv:1810.04805"
# Root ignores file permissions unless it gives up this capability.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

FULL = bool(os.environ.get("FULL"))
"""`make test-slow` sets this. Without it, the costliest tests try only some of their cases."""


def thinned(examples, **more):
    """Hypothesis settings that try only this many examples, except in `make test-slow`."""
    return settings(max_examples=settings().max_examples if FULL else examples, **more)


def unavailable(reason):
    """Skip a test whose tool or data is missing. In CI, which must have them all, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.01)


@contextmanager
def running(*arguments, under=(), **environment):
    """Start the command line in a process of its own, and kill that afterwards.

    `under` is a wrapper command, such as `prlimit`.
    """
    with subprocess.Popen(
        [*under, sys.executable, "-m", "citewalk", *map(str, arguments)],
        # Under a limit on the size of files, Python would cache its bytecode cut short.
        env=os.environ | environment | ({"PYTHONDONTWRITEBYTECODE": "1"} if under else {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(workers=0, **options):
    """The address of a real `citewalk serve`."""
    with running("serve", "--port", "0", "--workers", workers, **options) as process:
        announcement = process.stderr.readline()
        assert announcement.startswith("Serving on "), announcement
        yield announcement.split()[2]


class Neo4j:
    """The test server, as its administrator sees it."""

    def __init__(self, address):
        self.address = address
        self.environment = {
            "CITEWALK_NEO4J_URI": address.uri,
            "CITEWALK_NEO4J_PASSWORD": address.password,
            "CITEWALK_NEO4J_BROWSER": address.browser,
        }
        login = (address.user, address.password)
        self.driver = GraphDatabase.driver(
            address.uri, auth=login, notifications_min_severity="OFF"
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.close()

    def open(self, store):
        return citewalk.Citewalk(Settings(Path(store), self.address))

    def rows(self, query):
        with self.driver.session() as session:
            return list(session.run(Query(query, timeout=30)))

    def empty(self):
        self.rows("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS")

    def contents(self):
        """The nodes and edges, without the sync marker, in a form that can be compared."""
        nodes = self.rows(
            "MATCH (n WHERE NOT n:CitewalkSync) RETURN n.key, labels(n), properties(n)"
        )
        edges = self.rows("MATCH (a)-[e]->(b) RETURN a.key, type(e), b.key, properties(e)")
        return (
            {key: (set(labels), properties) for key, labels, properties in nodes},
            sorted((*ends, sorted(properties.items())) for *ends, properties in edges),
        )


def table(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return text.getvalue()


def ids(answer):
    return [item.id for item in answer.items]


def chain(path):
    return [node.id.removeprefix("id:") for node in path.nodes]


def codes(answer):
    return [advice.code for advice in answer.advice]


def advice_of(answer, code):
    """The first piece of advice with this code, which the answer must have."""
    assert code in codes(answer)
    return answer.advice[codes(answer).index(code)]


def finding(answer, code):
    """All findings with this code as one text, in which to look for a name, never for wording."""
    assert code in codes(answer)
    return " ".join(advice.finding for advice in answer.advice if advice.code == code)


def numbers_in(answer, code):
    """The numbers that the findings with this code state: [30, 1790] for "30 of 1,790 citers"."""
    numbers = re.findall(r"(?<![\w./-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w-])", finding(answer, code))
    return [float(number.replace(",", "")) for number in numbers]


def cells(board):
    """A leaderboard's rows as its columns show them. Each cell is a number and its text."""
    return [[column.cell(row) for column in board.columns] for row in board.items]


def notes(answer):
    return [spelled(advice) for advice in answer.advice]


def ask(graph, question, values):
    return call(getattr(graph, question.name), question.options, values)


def command_line(question, values):
    words = [question.command]
    for option in (option for option in question.options if option.name in values):
        value, flag = values[option.name], option.name.replace("_", "-")
        each = value if isinstance(value, list) else [value]
        if option.is_positional:
            words += each
        elif isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}={one}" for one in each]
    return words


def url(question, values, route=None):
    route, values = route or f"/api/v1{question.route}", dict(values)
    for name in re.findall(r"{(\w+)}", route):
        if name not in values:
            values[name], *values[f"{name}s"] = values[f"{name}s"]
        route = route.replace(f"{{{name}}}", quote(values.pop(name)))
    aliases = {option.name: option.about.alias or option.name for option in question.options}
    return f"{route}?{urlencode({aliases[name]: v for name, v in values.items()}, doseq=True)}"


def all_answers(graph, papers, boards=None):
    """Ask every question about these papers and boards. Each value is a JSON body or an error."""

    def body(question, values):
        try:
            return ask(graph, question, values).model_dump()
        except citewalk.CitewalkError as error:
            return type(error).__name__, str(error), error.candidates

    def takes(question, values):
        types = {option.name: option.type for option in question.options}
        dates = values.keys() & types.keys() & {"since", "until"}  # Some are years, some dates.
        return values.keys() <= types.keys() and all(isinstance(values[n], types[n]) for n in dates)

    boards = boards or ids(graph.benchmarks(limit=4))
    variations = [
        *({name: paper} for paper in papers for name in ("paper", "q")),
        *({"papers": [paper]} for paper in papers),
        *({"paper": paper, "depth": 3, "via": "uses,dataset"} for paper in papers),
        *({"paper": paper, "depth": 2, "inferred": False} for paper in papers),
        *({"benchmark": board} for board in boards),
        *({"benchmark": board, "since": 2015} for board in boards),
        *({"benchmark": board, "until": "2021", "per_paper": 1} for board in boards[:1]),
        {"benchmarks": boards},
        *({"start": s, "goal": papers[0]} for s in (*papers, *(f"benchmark:{b}" for b in boards))),
        {"method": "NetA"},
        {"q": "papers on generating dialogue with pre-trained nets"},
        *({"author": name} for name in ("Jo Marsh", "J. Marsh", "Brin")),
        {"paper": papers[0], "also": papers[1:2], "self_citations": False},
    ]
    bodies = {}
    for question in CATALOGUE:
        fitting = [
            values
            for values in (*variations, question.example)
            if takes(question, values) and values.keys() >= question.example.keys()
        ]
        orders = [order for o in question.options if o.name == "sort" for order in o.choices]
        fitting += [
            values | {"sort": order}
            for order in orders
            if order != "best"
            for values in fitting[:2]
        ]
        distinct = {str(values): values for values in fitting}
        bodies |= {(question.name, key): body(question, v) for key, v in distinct.items()}
    [mapping] = (question for question in CATALOGUE if question.name == "map")
    for values in (*({"benchmark": board} for board in boards[:1]), {"query": papers[-1]}):
        bodies["map", str(values)] = body(mapping, values)
    with suppress(citewalk.CitewalkError):
        bodies["export"] = nx.node_link_data(graph.to_networkx(paper=papers[0]))
    return bodies
