"""Helpers for writing tests."""

import csv
import io
import os
from pathlib import Path

import pytest

import citewalk
from citewalk.api.demo import EXAMPLES

ROOT = Path(__file__).resolve().parent.parent
PAGE_NAMES = ("convai2", "cornell-movie-dialog", "dialogue-generation", "synthetic-data")
PAGES = [EXAMPLES / f"{name}.md" for name in PAGE_NAMES]
CONVAI2, OPT, BERT = "arxiv:1902.00098", "arxiv:2205.01068", "arxiv:1810.04805"


def unavailable(reason):
    """Skip for lack of something, except in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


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


def all_answers(graph, papers):
    """The body of every question about these papers and all boards, failures included."""

    def body(question, *arguments, **options):
        try:
            return question(*arguments, **options).model_dump(mode="json")
        except citewalk.CitewalkError as error:
            return type(error).__name__, str(error), error.candidates

    bodies = {"stats": body(graph.stats), "benchmarks": body(graph.benchmarks)}
    bodies["sources"] = body(graph.sources)
    for paper in papers:
        for question in (graph.paper, graph.citers, graph.references, graph.search):
            bodies[question.__name__, paper] = body(question, paper)
        for options in ({}, {"depth": 3, "via": "uses,dataset"}, {"inferred": False, "depth": 2}):
            bodies["citing", paper, str(options)] = body(graph.results_citing, paper, **options)
        bodies["path", paper] = body(graph.path, paper, papers[0])
    for board in graph.benchmarks(limit=4).items:
        for question in (graph.leaderboard, graph.origins):
            bodies[question.__name__, board.id] = body(question, board.id)
        bodies["path", board.id] = body(graph.path, f"benchmark:{board.id}", papers[0])
    return bodies
