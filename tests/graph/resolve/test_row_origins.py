"""Origins for rows that have no name, or whose name is in no catalogue."""

import pytest

from tests.citers import BOATS, COMPARISON, KELP, TIDAL, TITLES, source
from tests.support import table


@pytest.fixture
def board(graph, load):
    """Load rows of score, method and paper, and return each row's origin by its score."""

    def board(*rows, titles=TITLES):
        results = table(
            "task,dataset,metric,value,method,paper", [("T", "D", "Accuracy", *r) for r in rows]
        )
        load(papers=table("id,title", titles.items()), results=results)
        return origins(graph)

    return board


def origins(graph, **options):
    rows = graph.leaderboard("t-on-d", **options).items
    return {row.scores[0].value: row.origin and row.origin.id for row in rows}


def test_a_papers_best_nameless_row_is_taken_for_its_own_and_its_baselines_are_not(graph, board):
    found = board((80, "BoatNet", BOATS), (90, "", KELP), (60, "", KELP))
    assert found == {90: KELP, 80: BOATS, 60: None}
    assert origins(graph, inferred=False)[90] is None
    assert graph.origins("t-on-d").without_origin == 1


def test_a_study_of_others_methods_is_no_origin(board):
    titles = TITLES | {KELP: "An Empirical Study of Harbour Counting"}
    assert board((80, "BoatNet", BOATS), (90, "", KELP), titles=titles)[90] is None


@pytest.mark.parametrize("name", ["", "Counter"])
def test_a_row_of_the_papers_table_gives_the_origin_that_it_cites(graph, board, save, name):
    assert board((81.35, name, TIDAL), (91.2, "", TIDAL))[81.35] is None
    text = source(TIDAL, (COMPARISON.replace("hline NAME", "hline Counter"), "BoatNet"))
    graph.load(save(f"{TIDAL[6:]}.tex", text))
    assert origins(graph)[81.35] == BOATS
    graph.unload(f"{TIDAL[6:]}.tex")
    assert origins(graph)[81.35] is None


def test_a_title_that_starts_with_a_classics_name_is_not_its_origin(graph, board, save):
    titles = TITLES | {KELP: "HULL: Eight Variants Compared"}
    assert board((80, "HULL", TIDAL), titles=titles)[80] == KELP
    classic = '[{"name": "HULL", "description": "", "source_url": "", "num_papers": 900}]'
    graph.load(save("methods.json", classic))
    assert origins(graph)[80] is None


def test_no_origin_is_later_than_its_result(board):
    assert board((80, "Tidal", KELP), (70, "", BOATS))[80] != TIDAL


def test_a_user_may_set_or_reject_the_origin_of_a_nameless_row(graph, board):
    board((80, "BoatNet", BOATS), (90, "", KELP))
    row = f"result:{graph.leaderboard('t-on-d').items[0].id}"
    graph.origin(row, "none")
    assert origins(graph)[90] is None
    graph.origin(row, BOATS)
    assert origins(graph, inferred=False)[90] == BOATS
    graph.origin(row, undo=True)
    assert origins(graph)[90] == KELP


def test_a_methods_page_has_its_variants_and_its_papers_nameless_rows(graph, board):
    board((70, "", BOATS), (80, "Kelp", KELP), (85, "Kelp (single model)", KELP), (90, "", KELP))
    assert [use.scores[0].value for use in graph.method("Kelp").items] == [90, 85, 80]
