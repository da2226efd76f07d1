"""`watch`, `update` and `news`."""

import signal
from datetime import date

import feedparser
import pytest
from fastapi.testclient import TestClient

import citewalk
from citewalk import AmbiguousError, InvalidInputError, NotFoundError, UnavailableError
from citewalk.api.http.server import create_app
from citewalk.api.mcp.tools import TOOLS
from citewalk.api.present.news import headline
from citewalk.loaders.input import http
from tests.services import HANG, A, B, C, D
from tests.support import codes, finding, ids, numbers_in, running, table, wait_until

RESULTS = "task,dataset,metric,value,method,paper"
THIS_MONTH = f"{date.today():%y%m}"
NEW, NEWER = f"{THIS_MONTH}.00001", f"{THIS_MONTH}.00002"
BOARD = "parsing-on-tides"


def rows(*more, dataset="Tides"):
    return table(RESULTS, [("Parsing", dataset, "F1", *row) for row in more])


@pytest.fixture
def graph(store, services):
    return citewalk.open(store)


@pytest.fixture
def field(graph, load):
    """A leads a board and cites B. Mira Holt wrote both."""
    papers = [(A, "Lantern: A Light", "Mira Holt"), (B, "Ember: A Glow", "Mira Holt; Jo Marsh")]
    load(
        board=rows((90, "Lantern", A), (80, "Ember", B), (70, "Kiln", C)),
        papers=table("id,title,authors", papers),
        citations=f"citing,cited\n{A},{B}\n",
    )
    return graph


def told(graph, **options):
    return [headline(item) for item in graph.news(**options).items]


def test_a_fallen_record_is_one_item_however_it_is_watched(field, load):
    field.watch("Lantern", "Mira Holt", BOARD, "Parsing")
    assert told(field) == []
    load(more=rows((95, "Duo ensemble", NEW), (85, "Moth", NEWER)))
    assert told(field) == [
        "Duo ensemble now leads Parsing on Tides with F1 95. "
        "Lantern with 90 fell from rank 1 to 2.",
        "Moth is new on Parsing on Tides with F1 85: rank 3 of 5.",
    ]
    record = field.news().items[0]
    assert [one.kind for one in (record.subject, *record.also)] == [
        *("paper", "author", "benchmark", "task")
    ]


def test_a_paper_hears_of_its_ranks_and_its_own_results(field, load):
    field.watch(A, B)
    load(more=rows((95, "Comet", NEW)), other=rows((5, "Ember", B), dataset="Reef"))
    assert told(field, seen=True) == [
        "Lantern with F1 90 fell from rank 1 to 2 of 4 on Parsing on Tides. "
        "Comet with 95 is first.",
        "Ember is new on Parsing on Reef with F1 5.",
        "Ember with F1 80 fell from rank 2 to 3 of 4 on Parsing on Tides.",
    ]
    field.unload("more.txt")
    assert told(field)[0] == "Lantern now leads Parsing on Tides with F1 90, up from rank 2."


@pytest.mark.parametrize(("value", "metric"), [(90, "F1"), (99, "Zork")])
def test_a_tie_or_another_metric_is_no_record(field, load, value, metric):
    field.watch(BOARD)
    load(more=table(RESULTS, [("Parsing", "Tides", metric, value, "Comet", NEW)]))
    assert [item.kind for item in field.news().items] == ["result"]


def test_the_same_data_again_is_no_news(field, load, tmp_path):
    load(cites=f"citing,cited\nlab:1,{A}\n")
    field.watch(A, B, "author:Mira Holt", BOARD)
    field.load(tmp_path / "board.txt", tmp_path / "cites.txt")
    load(copy=rows((90, "Lantern", A)))
    field.same("lab:1", D)  # The citer gets a better id.
    load(board="task,dataset,method,paper,F1,Recall\n" + f"Parsing,Tides,Lantern,{A},90,7\n"
         + f"Parsing,Tides,Ember,{B},80,6\nParsing,Tides,Kiln,{C},70,5\n")  # fmt: skip
    assert told(field) == []
    field.unload("cites.txt")
    field.news(seen=True)
    field.load(tmp_path / "cites.txt")
    assert told(field) == []


def test_citers_come_once_and_those_that_use_the_work_first(field, services, load):
    field.watch("Mira Holt", B)
    load(more=f"citing,cited\n{NEW},{A}\n{NEW},{B}\n{C},{B}\n")
    services.references = {A: [B], B: [], NEWER: [A]}
    field.update()
    items = field.news().items
    assert [item.paper.id for item in items] == [f"arxiv:{n}" for n in (NEWER, NEW, C)]
    assert (items[0].purposes, "We follow them." in items[0].purpose_reason) == (["uses"], True)
    assert [(len(item.cited), item.is_older) for item in items[1:]] == [(2, False), (1, True)]


def test_an_old_paper_that_becomes_an_authors_brings_no_old_citers(field, load):
    load(cites=f"citing,cited\n{D},{C}\n")
    field.watch("Mira Holt")
    load(byline=table("id,title,authors", [(C, "Kiln: A Fire", "Mira Holt")]))
    assert told(field, seen=True) == ["“Kiln: A Fire” now counts as a paper of Mira Holt."]
    load(more=f"citing,cited\n{NEW},{C}\n")
    assert told(field) == [f"“arxiv:{NEW}” cites Kiln."]


def test_joining_boards_makes_no_results_new(field, load):
    load(twin=rows((95, "Comet", D), (1, "Moth", D), dataset="Reef"))
    field.watch(BOARD, A)
    field.same(f"benchmark:{BOARD}", "benchmark:parsing-on-reef")
    assert (told(field), codes(field.news(seen=True))) == ([], ["boards-joined"])
    load(more=rows((99, "Nova", NEW)))
    assert [item.kind for item in field.news().items] == ["record", "rank"]
    assert field.news(kind="rank").total == 1
    with pytest.raises(InvalidInputError, match="--kind"):
        field.news(kind="rank", seen=True)


def test_one_failing_or_withheld_list_costs_only_itself(field, services, monkeypatch):
    monkeypatch.setattr(http, "FIRST_PAUSE_SECONDS", 0)
    services.references = {A: [], B: [], C: [A, B]}
    field.watch(A, B)
    field.update()
    services.references[NEW] = [A, B]
    services.script = [None, (200, {}, '{"data": null}')]
    assert "Semantic Scholar has no answer" in finding(field.update(), "not-found")
    assert (field.citers(A).total, field.citers(B).total) in ((1, 3), (2, 2))
    services.references[NEWER] = [A, B]
    services.script = [None, *[(500, {}, "")] * http.ATTEMPTS, (400, {}, "over 10 MB")]
    with pytest.raises(UnavailableError, match="Nothing arrived for the citers"):
        field.update()
    assert f"arxiv:{NEWER}" in ids(field.citers(A)) + ids(field.citers(B))
    assert any("limit=500" in path for path, _ in services.requests)


def test_a_task_that_the_site_spells_otherwise_is_updated_by_its_boards(graph, load, services):
    load(board=table(RESULTS, [("Language Modelling", "S3-Text", "F1", 1, "Kiln", C)]))
    row = {"id": 1, "model_name": "Comet", "metrics": {"F1": "5"}, "paper_arxiv_id": A}
    elsewhere = {"external": True, "source_url": f"/paper/{B}"}
    services.boards["Language Modeling", "S3-Text"] = [row | elsewhere]
    graph.watch("Language Modeling")
    graph.update()
    [record] = graph.news().items
    assert (record.result.method, record.result.paper.id) == ("Comet", f"arxiv:{B}")


BASE = [(90, "Lantern", A), (80, "Ember", B), (70, "Kiln", C)]


@pytest.mark.parametrize(
    ("watched", "board", "expected"),
    [
        (BOARD, [(89, "Lantern", A), *BASE[1:]], []),
        (BOARD, [(90, "Lamp", A), *BASE[1:]], []),
        (BOARD, [(60, "Lantern", A), *BASE[1:]], ["Ember now leads"]),
        (BOARD, [*BASE, (80, "Moth", "")], ["Moth is new"]),
        (BOARD, [*BASE, (95, "Comet", D), (95, "Nova", NEW)], ["Comet now shares", "Nova is new"]),
        (A, [*BASE, (92, "XL", A), (95, "Nova", D)], ["Lantern with F1", "XL is new"]),
    ],
)
def test_a_table_that_is_loaded_again_with_changes(field, load, watched, board, expected):
    field.watch(watched)
    load(board=rows(*board))
    assert [" ".join(line.split()[:3]) for line in told(field, seen=True)] == expected
    assert told(field) == []


def test_a_quiet_join_hides_no_later_fall_and_parting_is_no_news(field, load):
    load(twin=rows((10, "Moth", D), dataset="Reef"))
    field.watch(A, "Parsing")
    boards = f"benchmark:{BOARD}", "benchmark:parsing-on-reef"
    field.same(*boards)
    field.news(seen=True)
    load(more=rows((99, "Nova", NEW)))
    assert "Lantern with 90 fell" in told(field, seen=True)[0]
    field.same(*boards, undo=True)
    assert told(field) == []


def test_a_watch_follows_merges_and_outlives_one_paper_of_an_author(field, load):
    load(other=f"citing,cited\n{D},lab:1\n", byline="id,title,authors\n1901.00001,Ash,Mira Holt\n")
    field.watch(A, "lab:1", "Mira Holt")
    stale = field.news()
    field.same(A, "lab:1")
    field.unload("byline.txt")
    assert [item.subject.kind for item in field.news(seen=True).items] == ["author"]
    field.mark_seen(stale)
    assert (field.news().total, codes(field.news()), len(field.watch().watched)) == (0, [], 2)


@pytest.mark.parametrize("body", ['{"data": null}', '{"data": []}'])
def test_a_list_that_stays_out_erases_nothing(field, services, body):
    field.watch(A)
    field.update()
    services.references[NEW] = [A]
    services.script = [None, (200, {}, body)]
    field.update()
    assert ids(field.citers(A)) == [f"arxiv:{D}"]
    field.update()
    services.script = [None, None, (200, {}, '{"data": null}')]
    field.fetch(A, service="s2", refresh=True)
    assert field.citers(A).total == 2


def test_only_what_was_shown_is_marked(field, load, cli, save):
    field.watch(A)
    load(many=table("citing,cited", [(f"2101.{n:05}", A) for n in range(1, 61)]))
    assert cli("news", "--seen", "-o", save("mine.html", "My own")).exit_code == 2
    answer = field.news()
    load(late=f"citing,cited\n{NEW},{A}\n")
    field.mark_seen(answer)
    assert [item.paper.id for item in field.news().items] == [f"arxiv:{NEW}"]
    load(many=table("citing,cited", [(f"2102.{n:05}", A) for n in range(1, 61)]))
    assert cli("news", "--seen").stdout.count("arxiv:2102.") >= 2 * 60
    assert field.news().total == 0


def test_a_name_of_two_kinds_is_asked_about_and_nothing_is_watched(field, load):
    load(more=rows((1, "Comet", NEW), dataset="Lantern"))
    with pytest.raises(AmbiguousError) as caught:
        field.watch(B, "Lantern")
    assert field.watch().watched == []
    choices = [choice.id for choice in caught.value.candidates]
    assert [one.kind for one in field.watch(*choices, *choices).watched] == ["benchmark", "paper"]
    with pytest.raises(NotFoundError):
        field.watch("Nobody Knows")


def test_a_watch_outlasts_its_subject_and_can_be_undone(field, load):
    field.watch(BOARD, "Mira Holt")
    field.unload("board.txt")
    load(alike=rows((1, "Comet", NEW), dataset="Tides Hard"))
    assert (field.news().total, "Parsing on Tides" in finding(field.news(), "not-loaded")) == (
        0,
        True,
    )
    assert [one.name for one in field.watch(BOARD, undo=True).watched] == ["Mira Holt"]
    with pytest.raises(NotFoundError):
        field.watch(A, undo=True)
    field.watch("M. Holt", undo=True)
    assert codes(field.news()) == ["nothing-watched"]
    with pytest.raises(InvalidInputError, match="citewalk watch"):
        field.update()


def test_update_asks_only_about_what_is_watched_and_has_changed(field, services):
    field.watch(C, D)  # D is not loaded yet.
    services.references |= {NEW: [D]}
    services.boards["Parsing", "Tides"] = [
        {"id": 1, "model_name": "Comet", "metrics": {"F1": "75"}}
    ]
    field.update()
    assert field.news().by_kind == {"record": 0, "rank": 1, "result": 0, "paper": 0, "citer": 2}
    before = field.news(seen=True)
    services.requests.clear()
    field.update()
    assert [path.partition("?")[0] for path, _ in services.requests if "/paper/" in path] == [
        "/paper/batch"
    ]
    assert (before.total, field.news().total) == (3, 0)


def test_update_finds_an_authors_new_paper_and_a_tasks_new_board(field, services):
    services.references = {A: [], B: [], NEW: [], NEWER: [NEW]}
    services.authors = dict.fromkeys((A, B, NEW), ("Mira Holt", "77"))
    row = {"id": 1, "model_name": "Comet", "metrics": {"F1": "5"}, "paper_arxiv_id": NEWER}
    services.boards = {("Parsing", "Reef"): [row], ("Tagging", "Shoal"): [row]}
    field.watch("Mira Holt", "task:Parsing")
    field.update()
    assert told(field) == [
        f"“Paper {NEWER}” uses Paper {NEW}.",
        f"“Paper {NEW}” is a new paper of Mira Holt.",
        "Comet is new on Parsing on Reef with F1 5.",
    ]
    assert field.results_citing(NEW).total == 1
    assert ids(field.benchmarks()) == [BOARD, "parsing-on-reef"]


def test_a_famous_paper_gets_its_recent_citers(field, services):
    services.references |= {f"2101.{n:05}": [A] for n in range(1, 10_100)} | {NEW: [A]}
    field.watch(A)
    field.update()
    assert [item.paper.id for item in field.news().items] == [f"arxiv:{NEW}"]


def test_the_watch_list_and_its_mark_survive(field, services, store, load, tmp_path):
    field.watch(A, BOARD)
    load(seen=f"citing,cited\n{C},{A}\n")
    field.news(seen=True)
    services.references |= {f"2101.{n:05}": [A] for n in range(1, 1_200)}
    services.script = [None, None, HANG]
    with running("update", "--store", store) as process:
        wait_until(lambda: len(services.requests) == 3)
        with pytest.raises(UnavailableError, match="Another update"):
            field.update()
        process.send_signal(signal.SIGKILL)
    assert field.news().total == 1_000
    field.update()
    assert sum("/citations" in path for path, _ in services.requests) == 3
    answers = field.news(), field.watch().watched
    assert answers[0].total == 1_200
    field.rebuild()
    copy = citewalk.open(field.copy(tmp_path / "copy.db").file)
    assert (copy.news(), copy.watch().watched, copy.verify().sound) == (*answers, True)


def test_update_asks_the_other_service_and_then_fails(field, services, monkeypatch):
    monkeypatch.setattr(http, "FIRST_PAUSE_SECONDS", 0)
    field.watch(A)
    services.failing = lambda ids: 503
    services.boards["Parsing", "Tides"] = [
        {"id": 1, "model_name": "Comet", "metrics": {"F1": "99"}}
    ]
    with pytest.raises(UnavailableError, match="Semantic Scholar gave no answer"):
        field.update()
    assert field.news().items[0].rival.method == "Comet"


def test_markup_in_a_title_stays_text_on_every_face(field, load, cli):
    title = "<script>x()</script> & ]]> [bold]<b>Beyond</b> &amp;"
    field.watch(A, BOARD)
    load(more=f"citing,cited\n{NEW},{A}\n", titles=table("id,title", [(NEW, title)]))
    load(board2=rows((95, "<img src=x>", NEW)))
    title = field.paper(NEW).title
    assert "<script>" in title
    with TestClient(create_app(field)) as client:
        feed = feedparser.parse(client.get("/news.atom").content)
        pages = [client.get(path).text for path in ("/news", "/reports/news")]
        assert client.get(feed.entries[0].link).status_code == 200
        assert client.get("/api/v1/news?seen=true").status_code == 422
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert [entry.title for entry in feed.entries] == told(field)
    assert [entry.title_detail.type for entry in feed.entries] == ["text/plain"] * 2
    assert title in feed.entries[1].title
    assert [("&lt;script&gt;" in page, "<img src=x" in page) for page in pages] == [
        (True, False)
    ] * 2
    assert title in cli("news").stdout
    assert '"kind":"record"' in TOOLS["news"].run(field, {})[0]


def test_since_keeps_the_recent_citers_and_results(field, load):
    papers = [
        ("lab:1", "Old", "2020-03-01"),
        ("lab:2", "Vague", "2020"),
        ("lab:3", "Late", "2020-09-02"),
    ]
    citers = [NEW, "lab:1", "lab:2", "lab:3", "lab:4"]
    load(
        titles=table("id,title,date", papers),
        more=table("citing,cited", [(citer, B) for citer in citers]),
        results=rows(*((n, f"Net{n}", citer) for n, citer in enumerate(citers))),
    )
    answer = field.citers(B, since="2020-06")
    assert (answer.total, set(ids(answer))) == (3, {f"arxiv:{NEW}", "lab:2", "lab:3"})
    assert numbers_in(answer, "undated") == [1]
    citing = field.results_citing(B, since="2020-06", limit=2)
    assert (citing.total, len(citing.items)) == (3, 2)
    assert {r.method for r in field.results_citing(B, since="2021").items} == {"Net0"}
    with pytest.raises(InvalidInputError, match="not a date"):
        field.citers(B, since="last week")


def test_neo4j_tells_the_same_news(field, load, neo4j, store):
    field.watch(A, "Mira Holt", "Parsing")
    load(more=rows((95, "Comet", NEW), (1, "Moth", NEWER)), cites=f"citing,cited\n{NEW},{A}\n")
    with neo4j.open(store) as remote:
        remote.sync()
        assert (remote.news(), remote.news().total) == (field.news(), 3)
        assert remote.results_citing(A, since="2025") == field.results_citing(A, since="2025")
        remote.news(seen=True)
        assert remote.news().total == 0
