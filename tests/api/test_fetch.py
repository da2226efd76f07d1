"""The real clients, over HTTP, against `tests/services.py`. No test calls the real services."""

import gzip
import itertools
import json
import logging
import signal
from contextlib import closing

import pytest
import tenacity

import citewalk
from citewalk import InvalidInputError, NotFoundError, UnavailableError
from citewalk.graph import limits
from citewalk.loaders.input import http
from citewalk.loaders.services import service as clients
from citewalk.loaders.services.arxiv import Arxiv
from citewalk.loaders.services.semantic_scholar import SemanticScholar
from tests.services import HANG, KEY, A, B, C, D
from tests.support import PAGES, advice_of, codes, finding, numbers_in, running, table, wait_until


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(
        tenacity.nap.time, "sleep", lambda seconds: seconds and slept.append(seconds)
    )
    return slept


@pytest.fixture
def graph(services, store):
    return citewalk.open(store)


@pytest.mark.parametrize("service", ["s2", "openalex"])
def test_an_empty_store_and_an_arxiv_id_give_a_graph(graph, services, service):
    graph.fetch(A, service=service)
    assert graph.path(D, B).paths[0].hops == 2
    assert graph.paper(A).reference_list == ("complete" if service == "s2" else "partial")
    services.requests.clear()
    assert "nothing new" in graph.fetch(A, service=service).outcome
    graph.fetch(A, service=service, depth=2)
    assert graph.path(D, C).paths[0].hops == 3
    assert graph.unload(f"fetched/{service}").stats.papers == 0


def test_openalex_is_asked_to_name_only_the_references(graph, services):
    services.references[A] = [B, C]
    graph.fetch(A, service="openalex")
    [naming] = [path for path, _ in services.requests if "filter=openalex" in path]
    assert [paper for paper in (A, B, C) if paper.replace(".", "") in naming] == [B, C]


def test_no_address_is_too_long_for_openalex(graph, services, field):
    graph.fetch(all=True, service="openalex")
    assert graph.citers(B).total == len(field)
    assert 3_000 < max(len(path) for path, _ in services.requests) <= 4_000


def test_many_papers_come_from_arxivs_host_for_programs():
    assert Arxiv(None, None, clients.Budget(1))._url == "https://export.arxiv.org"


def test_citing_sentences_stand_on_a_paths_hops(graph, cli):
    graph.fetch(A)
    output = cli("path", A, B).stdout
    for words in ("Semantic Scholar", "methodology", "We follow them."):
        assert words in output


def test_refresh_asks_again_and_replaces(graph, services):
    graph.fetch(A)
    services.references[A] = [C]
    graph.fetch(A, refresh=True)
    assert [paper.id for paper in graph.references(A).items] == [f"arxiv:{C}"]


def test_a_refresh_that_stops_early_loses_nothing(graph, services):
    services.references |= {f"2101.{n:05}": [A] for n in range(1, 1_100)}
    graph.fetch(A, service="s2")
    assert "budget-spent" in codes(graph.fetch(A, service="s2", refresh=True, budget=3))
    assert graph.citers(A).total == 1_100
    services.references = {A: [B], D: [A]}
    graph.fetch(A, service="s2", refresh=True)
    assert graph.citers(A).total == 1


def test_an_answer_past_the_size_limit_is_refused(graph, services, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", 2**20)
    services.script = [(200, {"content-encoding": "gzip"}, gzip.compress(b" " * 2**21))]
    with pytest.raises(UnavailableError, match="larger than 1 MB"):
        graph.fetch(A, service="s2")


@pytest.mark.parametrize(("service", "most"), [("s2", 4), ("openalex", 13)])
def test_a_board_of_200_papers_takes_batches_and_gets_checked(graph, services, load, service, most):
    papers = [f"2101.{n:05}" for n in range(1, 201)]
    services.references |= {paper: [A if n % 2 else B] for n, paper in enumerate(papers)}
    load(
        board=table(
            "task,dataset,metric,value,paper",
            [("T", "D", "F1", n, p) for n, p in enumerate(papers)],
        ),
        papers=f"id,title\n{A},Target\n",
    )
    assert graph.results_citing(A).unchecked == 200
    graph.fetch(benchmark="D", service=service)
    answer = graph.results_citing(A)
    assert (answer.total, answer.unchecked) == (100, 0 if service == "s2" else 100)
    assert len(services.requests) <= most


def test_recorded_references_with_null_ids_and_recorded_cursors(graph, services, data):
    s2, cursors = (
        data / "services" / "semantic-scholar",
        data / "services" / "openalex" / "cursor_pair",
    )
    services.recorded = {
        ("references", "0"): (s2 / "get_paper_references.00.body.json").read_bytes(),
        ("references", "50"): (s2 / "get_paper_references.01.body.json").read_bytes(),
        ("works", "*"): (cursors / "results_page_1.json").read_bytes(),
    }
    graph.fetch(A, service="s2")
    references = graph.references(A)
    assert (references.total, references.declared) == (44, 67)
    assert numbers_in(references, "references-without-id") == [44, 67]
    services.script = [None] * 4 + [(200, {}, (cursors / "results_page_2.json").read_bytes())]
    graph.fetch(A, service="openalex")
    assert graph.citers(A).total == 1 + 2


def test_a_withheld_list_is_not_an_empty_one(graph):
    assert "references-missing" in codes(graph.fetch(C))
    paper = graph.paper(C)
    assert paper.reference_list == "absent"
    for service in ("Semantic Scholar", "OpenAlex"):
        assert service in finding(paper, "source-remark")


@pytest.mark.parametrize("how", ["named", "by board"])
@pytest.mark.parametrize(
    ("service", "cited", "declared", "verdict"),
    [
        ("s2", [D], 2, "not known"),  # Its reference with no id could be the last record.
        ("s2", [D], 60, "not known"),
        ("s2", None, 60, "not known"),
        ("s2", [B], 60, "directly"),
        ("openalex", [D], 60, "not known"),
    ],
)
def test_a_short_or_withheld_list_never_says_no(
    graph, services, load, how, service, cited, declared, verdict
):
    rows = [("T", "D", "F1", 1, B, "2020-01"), ("T", "D", "F1", 2, A, "2021-01")]
    load(board=table("task,dataset,metric,value,paper,date", rows))
    services.references[A], services.counts[A] = cited, declared
    graph.fetch(*[A][: how == "named"], benchmark="D" * (how != "named") or None, service=service)
    assert graph.lineage("D").records[-1].cites_previous == verdict
    assert (graph.paper(A).reference_list == "complete") == (declared == 2)


def test_a_whole_list_says_no(graph, services, load):
    rows = [("T", "D", "F1", 1, B, "2020-01"), ("T", "D", "F1", 2, A, "2021-01")]
    load(board=table("task,dataset,metric,value,paper,date", rows))
    paper = {"paperId": "d" * 40, "externalIds": {"ArXiv": D}}
    services.counts[A] = 1
    services.recorded = {("references", "0"): json.dumps({"data": [{"citedPaper": paper}]})}
    graph.fetch(A, service="s2")
    assert graph.lineage("D").records[-1].cites_previous == "no"


def test_too_many_in_a_second_is_no_spent_budget(graph, services, pauses):
    services.script = [(429, {"retry-after": "1"}, '{"creditsRemaining": 940}')]
    graph.fetch(A, service="openalex")
    assert (pauses, graph.citers(A).total) == ([1], 1)


def test_citers_are_asked_for_under_an_id_that_is_alive(graph, services, load):
    services.merged = {"W1"}
    load(papers=f"id,mag\n{A},1\n")
    graph.fetch(A, service="openalex")
    assert graph.citers(A).total == 1


def test_the_paging_cap_is_recorded(graph, services):
    services.references |= {f"2101.{n:05}": [A] for n in range(1, 10_100)}
    graph.fetch(A, service="s2")
    citers = graph.citers(A)
    assert (citers.total, citers.declared) == (9_999, 10_100)
    assert 9_999 in numbers_in(citers, "source-remark")


def test_429_and_503_back_off_and_mind_retry_after(graph, services, pauses):
    services.script = [(429, {}, ""), (503, {}, ""), (429, {"retry-after": "17"}, "")]
    graph.fetch(A, service="s2")
    assert pauses == [1, 2, 17]
    assert graph.references(A).total == 1


@pytest.fixture
def field(services, load):
    """Seventy papers with a result each, which all cite B."""
    papers = [f"2002.{number:05}" for number in range(1, 71)]
    services.references |= {paper: [B] for paper in papers}
    rows = [("Boats", "Quay", "Accuracy", n, f"Net{n}", paper) for n, paper in enumerate(papers)]
    load(results=table("task,dataset,metric,value,method,paper", rows))
    return papers


@pytest.mark.parametrize("status", [400, 500])
def test_all_papers_arrive_on_a_bad_day_but_the_one_that_fails(
    graph, services, field, pauses, status
):
    bad, turns = f"ARXIV:{field[40]}", itertools.cycle([True] * 9 + [False] * 9)
    services.failing = lambda ids: (
        429 if next(turns) else 504 if len(ids) > 20 else status * (bad in ids)
    )
    graph.fetch(all=True, service="s2")
    assert [paper for paper in field if not graph.references(paper).total] == [field[40]]
    assert str(status) in finding(graph.paper(field[40]), "source-remark")
    assert max(pauses) >= clients.BUSY_PAUSE_SECONDS / 2
    assert field[40] in finding(graph.fetch(all=True, service="s2"), "passed-over")
    services.failing = lambda ids: None
    assert graph.fetch(all=True, service="s2").outcome == "Made 1 request."
    assert graph.citers(B).total == len(field)


@pytest.mark.parametrize("status", [429, 503])
def test_an_outage_ends_a_run_as_unfinished(graph, services, field, pauses, monkeypatch, status):
    monkeypatch.setattr(clients, "PATIENCE_SECONDS", 0)
    services.failing = lambda ids: status
    with pytest.raises(UnavailableError, match=f"{status}.*goes on from there"):
        graph.fetch(all=True)
    assert sum("/batch" in path for path, _ in services.requests) <= 8 * http.ATTEMPTS


def test_a_batch_whose_connection_is_dropped_is_halved(graph, services, field, pauses):
    services.closing.set()
    services.failing = lambda ids: HANG if len(ids) > 20 else None
    graph.fetch(all=True, service="s2")
    assert graph.citers(B).total == len(field)


def test_a_wait_is_shown_and_names_the_key(services, pauses):
    client, said = SemanticScholar(services.url, None, clients.Budget(9)), []
    client.on_wait, services.script = said.append, [(429, {}, "")] * http.ATTEMPTS
    with closing(client):
        [[reply]] = client.look_up([clients.Wanted((f"arxiv:{A}",))], references=False)
    assert (reply.is_unknown, ["CITEWALK_S2_KEY" in line for line in said]) == (False, [True])


def test_when_one_service_refuses_the_other_is_asked(graph, services, pauses):
    services.script = [(429, {}, "")] * http.ATTEMPTS
    assert "Semantic Scholar" in finding(graph.fetch(A), "service-refused")
    assert graph.citers(A).items[0].sources[0].startswith("fetched/openalex")


@pytest.mark.parametrize(
    ("service", "script", "cause"),
    [
        ("openalex", [(429, {}, '{"creditsRemaining": 0}')], "daily budget"),
        ("openalex", [(401, {}, f'{{"message": "{KEY} not found"}}')], "refused the key"),
        ("s2", [(403, {}, "")], "refused the key"),
        ("s2", [(429, {"retry-after": "86400"}, "")], "wait"),
        ("s2", [(200, {}, "<html>")], "not JSON"),
        ("s2", [HANG] * http.ATTEMPTS, "did not answer"),
    ],
)
def test_a_failure_is_recorded_as_one_and_shows_no_key(
    graph, services, load, store, pauses, monkeypatch, caplog, service, script, cause
):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.3 if HANG in script else 30)
    caplog.set_level(logging.INFO)
    load(papers=f"id,title\n{A},Target\n")
    services.script = list(script)
    with pytest.raises(UnavailableError, match=cause) as caught:
        graph.fetch(A, service=service)
    assert len(services.requests) == len(script)
    assert cause in (failure := finding(graph.paper(A), "source-remark"))
    assert KEY in str(services.requests[0][1])
    assert KEY not in f"{caught.value}{caplog.text}{store.read_bytes()}"
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 30)
    graph.fetch(A, service=service)
    assert failure not in [advice.finding for advice in graph.paper(A).advice]


def test_an_unknown_id_makes_no_paper(graph, services, store):
    services.script = [(404, {}, "<html>Not found</html>")]
    with pytest.raises(NotFoundError, match="No service"):
        graph.fetch("2101.99999")
    assert not store.exists()


def test_an_opaque_id_points_to_same(graph, services):
    graph.load(PAGES[1])
    with pytest.raises(NotFoundError, match="citewalk same sota2:"):
        graph.fetch("PALM")
    action = advice_of(graph.fetch(benchmark="Cornell"), "opaque-id").action
    assert (action.command, action.arguments["first"][:6]) == ("same", "sota2:")
    graph.same("PALM", A)
    graph.fetch(benchmark="Cornell")
    assert graph.results_citing(B).total == 4


def test_a_spent_budget_and_ctrl_c_keep_what_arrived(graph, services, store):
    services.references |= {f"2101.{n:05}": [A] for n in range(1, 2_500)}
    assert "budget-spent" in codes(graph.fetch(A, budget=3))
    assert graph.citers(A).total == 1_000
    services.script = [None, HANG]
    with running("fetch", A, "--store", store) as process:
        wait_until(lambda: len(services.requests) == 5)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), "Traceback" in process.stderr.read()) == (130, False)
    assert graph.citers(A).total == 2_000
    assert graph.fetch(A).outcome == "Made 1 request."
    assert graph.citers(A).total == 2_500


def test_load_takes_a_url_and_retries(graph, services, pauses):
    content = gzip.compress(b"citing,cited\na,b\n")
    broken_off = (200, {"content-length": 999}, content)
    services.script = [
        (503, {}, ""),
        broken_off,
        (302, {"location": "/moved"}, ""),
        (200, {}, content),
    ]
    loaded = graph.load(services.url.replace("//", "//me:secret@") + "/c.csv.gz")
    assert (loaded.sources[0].name, loaded.stats.citations) == (f"{services.url}/c.csv.gz", 1)


@pytest.mark.parametrize(
    ("script", "error"),
    [
        ([(404, {}, "")], InvalidInputError),
        ([(302, {"location": "/again"}, "")] * 11, InvalidInputError),
        ([(500, {}, "")] * http.ATTEMPTS, UnavailableError),
    ],
)
def test_a_url_that_gives_nothing_is_named(graph, services, pauses, script, error):
    services.script = list(script)
    with pytest.raises(error, match=r"Cannot load http.*/c\.csv"):
        graph.load(f"{services.url}/c.csv")
