"""Declares each question once. Commands, routes, reports and MCP tools are generated from it."""

from collections.abc import Callable

from citewalk.api.declaration import CATALOGUE, question
from citewalk.api.present import cypher, views
from citewalk.api.present.reports import contents, credit, scores
from citewalk.api.present.reports.news import news as news_report
from citewalk.api.present.reports.review import review as review_report
from citewalk.api.present.terminal import AnyAnswer
from citewalk.graph.questions import impact, inventory, matches
from citewalk.graph.questions.boards import compare, leaderboard, lineage, methods, origins, tasks
from citewalk.graph.questions.maps import field
from citewalk.graph.questions.news import news
from citewalk.graph.questions.papers import bibliography, citing, influential, paths, show, similar
from citewalk.graph.questions.people import author
from citewalk.graph.questions.review import review
from citewalk.graph.questions.search import search
from citewalk.graph.stores.reader import Reader

__all__ = ["CATALOGUE", "Questions"]

TRACE, WEIGH, LOOK_UP, LOAD, CORRECT = "Trace", "Analyse and export", "Look up", "Load", "Correct"
FOLLOW = "Keep up"
_PAPER, _BOARD = {"paper": "ConvAI2"}, {"benchmark": "4 dialogue datasets"}


class Questions:
    def _ask(self, question: Callable[[Reader], AnyAnswer]) -> AnyAnswer:
        raise NotImplementedError

    results_citing = question(
        citing.results_citing,
        "/papers/{paper}/citing-results",
        TRACE,
        _PAPER,
        views.paths.results_citing,
        report=contents.citing,
        cypher=cypher.results_citing,
    )
    origins = question(
        origins.origins,
        "/benchmarks/{benchmark}/origins",
        TRACE,
        _BOARD,
        views.boards.origins,
        report=contents.origins,
        cypher=cypher.origins,
    )
    path = question(
        paths.path,
        "/paths",
        TRACE,
        {"start": "benchmark:4 dialogue datasets", "goal": "ConvAI2"},
        views.paths.paths,
        report=contents.paths,
        cypher=cypher.path,
    )

    map = question(field.map, "/map", WEIGH, _PAPER, views.field.reading_list, report=credit.field)
    review = question(
        review.review,
        "/papers/{paper}/review",
        WEIGH,
        {"paper": "OPT"},
        views.review.review,
        report=review_report,
        takes_file=True,
    )
    compare = question(
        compare.compare,
        "/comparison",
        WEIGH,
        {"benchmarks": ["4 dialogue datasets", "Cornell Movie"]},
        views.boards.comparison,
        report=scores.comparison,
        is_table=True,
    )
    bibliography = question(
        bibliography.bibliography,
        "/bibliography",
        WEIGH,
        {"papers": ["OPT", "ConvAI2"]},
        views.papers.bibliography,
    )
    lineage = question(
        lineage.lineage,
        "/benchmarks/{benchmark}/lineage",
        WEIGH,
        _BOARD,
        views.insight.lineage,
        report=contents.lineage,
    )
    impact = question(
        impact.impact,
        "/impact",
        WEIGH,
        _PAPER,
        views.insight.impact,
        report=credit.impact,
        lists_papers=False,
    )
    similar = question(
        similar.similar,
        "/papers/{paper}/similar",
        WEIGH,
        {"papers": ["OPT"]},
        views.insight.similar,
    )
    influential = question(
        influential.influential, "/influential", WEIGH, {}, views.insight.influential
    )

    search = question(
        search.search, "/search", LOOK_UP, {"q": "dialogue"}, views.store.search, is_look_up=True
    )
    paper = question(
        show.paper,
        "/papers/{paper}",
        LOOK_UP,
        _PAPER,
        views.papers.paper,
        command="show",
        is_look_up=True,
    )
    method = question(
        methods.method, "/methods/{method}", LOOK_UP, {"method": "OPT"}, views.boards.method
    )
    citers = question(
        show.citers,
        "/papers/{paper}/citers",
        LOOK_UP,
        _PAPER,
        views.papers.neighbours,
        is_look_up=True,
    )
    references = question(
        show.references,
        "/papers/{paper}/references",
        LOOK_UP,
        {"paper": "OPT"},
        views.papers.neighbours,
        is_look_up=True,
    )
    author = question(
        author.author, "/authors/{author}", LOOK_UP, {"author": "Lantao Yu"}, views.field.author
    )
    tasks = question(tasks.tasks, "/tasks", LOOK_UP, {}, views.field.tasks, lists_papers=False)
    benchmarks = question(
        inventory.benchmarks,
        "/benchmarks",
        LOOK_UP,
        {},
        views.boards.benchmarks,
        lists_papers=False,
    )
    leaderboard = question(
        leaderboard.leaderboard,
        "/benchmarks/{benchmark}",
        LOOK_UP,
        _BOARD,
        views.boards.leaderboard,
        report=scores.leaderboard,
        cypher=cypher.leaderboard,
        is_table=True,
    )

    news = question(news.news, "/news", FOLLOW, {}, views.news.news, report=news_report)

    sources = question(
        inventory.sources, "/sources", LOAD, {}, views.store.sources, lists_papers=False
    )
    stats = question(
        inventory.stats, "/stats", LOAD, {}, views.store.stats, lists_papers=False, is_look_up=True
    )
    matches = question(
        matches.matches, "/matches", CORRECT, {}, views.papers.matches, lists_papers=False
    )
