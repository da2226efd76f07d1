"""`fetch --text`, against a stand-in for arXiv."""

import time

import pytest

import citewalk
from citewalk.loaders.services.arxiv import Arxiv
from tests.citers import BOATS, BUOY, KELP, LANTERN, SOURCES, TABLES, TIDAL, WICK
from tests.drafts import archive
from tests.support import codes, finding, ids, table


@pytest.fixture
def harbour(services, store, save, monkeypatch):
    """The citations are known, and none of the texts."""
    monkeypatch.setenv("CITEWALK_ARXIV_URL", services.url)
    monkeypatch.setattr(Arxiv, "seconds_between_requests", 0)
    services.sources = {paper[6:]: archive({"main.tex": text}) for paper, text in SOURCES.items()}
    graph = citewalk.open(store)
    links = table("citing,cited", [(paper, BOATS) for paper in (KELP, TIDAL, LANTERN)])
    graph.load(save("links.csv", links), *(save(*named) for named in TABLES.items()))
    return graph


def asked(services):
    return [f"arxiv:{path.removeprefix('/e-print/')}" for path, _ in services.requests]


def test_the_best_ranked_citers_come_first_and_a_new_run_goes_on(harbour, services):
    assert "budget-spent" in codes(first := harbour.fetch(BOATS, text=True, budget=2))
    assert WICK in finding(first, "not-found")
    assert harbour.references(LANTERN).items[0].purposes == ["mentions"]
    assert "budget-spent" not in codes(harbour.fetch(BOATS, text=True))
    harbour.fetch(BOATS, text=True)
    assert asked(services) == [LANTERN, WICK, TIDAL, KELP]
    assert ids(harbour.citers(BOATS, purpose="uses")) == [KELP]


def test_a_boards_papers_are_read_unless_their_text_is_loaded(harbour, services, save):
    harbour.load(save(f"{TIDAL[6:]}.tex", SOURCES[TIDAL]))
    harbour.fetch(benchmark="Harbour-10", text=True)
    assert asked(services) == [LANTERN, WICK, KELP, BOATS, BUOY]


def test_requests_keep_the_pace(harbour, monkeypatch):
    monkeypatch.setattr(Arxiv, "seconds_between_requests", 30)
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    harbour.fetch(BOATS, text=True)
    assert sum(pause > 20 for pause in pauses) == 3


@pytest.mark.parametrize("refusal", [(403, {}, ""), (200, {}, "<html>Are you a robot?</html>")])
def test_a_refusal_keeps_what_arrived_and_a_broken_source_costs_only_itself(
    harbour, services, refusal
):
    services.script = [None, (200, {}, b"\x1f\x8b not an archive"), refusal]
    changed = harbour.fetch(BOATS, text=True)
    assert "service-refused" in codes(changed)
    assert WICK in finding(changed, "not-found")
    harbour.fetch(BOATS, text=True)
    assert asked(services) == [LANTERN, WICK, TIDAL, TIDAL, KELP]
    assert harbour.citers(BOATS).by_purpose.not_known == 1


@pytest.mark.parametrize("answers", [[(403, {}, "Source Not Public for it")], [(500, {}, "")] * 4])
def test_a_source_that_arxiv_withholds_blocks_no_other(harbour, services, monkeypatch, answers):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    services.script = list(answers)
    assert LANTERN in finding(harbour.fetch(BOATS, text=True), "not-found")
    assert asked(services)[-1] == KELP
