"""Helpers for writing tests."""

import csv
import io
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import networkx as nx
import pytest
from neo4j import GraphDatabase, Query
from pydantic import BaseModel

import citewalk
from citewalk.api.demo import EXAMPLES
from citewalk.api.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
PAGE_NAMES = ("convai2", "cornell-movie-dialog", "dialogue-generation", "synthetic-data")
PAGES = [EXAMPLES / f"{name}.md" for name in PAGE_NAMES]
CONVAI2, OPT, BERT = "arxiv:1902.00098", "arxiv:2205.01068", "arxiv:1810.04805"


def unavailable(reason):
    """Skip for lack of something, except in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.01)


@contextmanager
def running(*arguments, under=(), **environment):
    """The command line in a process of its own, which is killed afterwards.

    `under` is a command that runs it, such as `prlimit`.
    """
    with subprocess.Popen(
        [*under, sys.executable, "-m", "citewalk", *map(str, arguments)],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(**options):
    """The address of a real `citewalk serve`."""
    with running("serve", "--port", "0", **options) as process:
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
        """All but the sync marker, in a form that can be compared."""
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


def says(answer, words):
    return any(words in note for note in answer.notes)


def all_answers(graph, papers, boards=None):
    """The body of every question about these papers and boards, failures included."""

    def body(question, *arguments, **options):
        try:
            answer = question(*arguments, **options)
            return (
                answer.model_dump() if isinstance(answer, BaseModel) else nx.node_link_data(answer)
            )
        except citewalk.CitewalkError as error:
            return type(error).__name__, str(error), error.candidates

    bodies = {"stats": body(graph.stats), "benchmarks": body(graph.benchmarks)}
    bodies |= {"sources": body(graph.sources), "matches": body(graph.matches)}
    bodies["methods"] = [body(graph.method, name) for name in ("OPT", "NetA")]
    bodies["influential"] = body(graph.influential)
    bodies["export"] = body(graph.to_networkx, paper=papers[0])
    for paper in papers:
        for question in (
            graph.paper,
            graph.citers,
            graph.references,
            graph.search,
            graph.impact,
            graph.similar,
        ):
            bodies[question.__name__, paper] = body(question, paper)
        for options in ({}, {"depth": 3, "via": "uses,dataset"}, {"inferred": False, "depth": 2}):
            bodies["citing", paper, str(options)] = body(graph.results_citing, paper, **options)
        bodies["path", paper] = body(graph.path, paper, papers[0])
    for board in boards or ids(graph.benchmarks(limit=4)):
        for question in (graph.leaderboard, graph.origins, graph.lineage):
            bodies[question.__name__, board] = body(question, board)
        bodies["influential", board] = body(graph.influential, benchmark=board, since=2015)
        bodies["path", board] = body(graph.path, f"benchmark:{board}", papers[0])
    return bodies
