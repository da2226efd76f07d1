"""What the loaded papers' tables tell of a board's results."""

import pytest

import citewalk
from tests.support import all_answers, codes, finding
from tests.tabled import BOARD, BOATS, FILES, KELP, LATE, WICK


@pytest.fixture
def files(save):
    return [save(name, text) for name, text in FILES.items()]


@pytest.fixture
def graph(graph, files):
    graph.load(*files)
    return graph


def rows(graph):
    return {row.value: row for row in graph.leaderboard(BOARD).items}


def test_a_nameless_row_takes_the_name_of_its_cell_and_no_row_is_added(graph):
    assert {value: row.method for value, row in rows(graph).items()} == {
        92.18: "Lantern",
        89.96: "WickNet (ensemble)",
        88.41: "WickNet",
        84.72: "KelpNet",
        81.53: "BoatNet",
        77.77: None,
    }
    assert WICK in rows(graph)[84.72].name_reason
    assert rows(graph)[81.53].name_reason is None


def test_the_cell_gives_the_protocol_and_the_origin(graph):
    row = rows(graph)[89.96]
    assert (row.protocol, row.origin.id, row.provenance) == (["ensemble"], WICK, "reported")
    assert "Table 1" in row.protocol_reasons["ensemble"]


def test_reported_quoted_and_reproduced_stand_side_by_side(graph, cli):
    quoting = {value: [p.id for p in row.quoted_by] for value, row in rows(graph).items()}
    assert {value: papers for value, papers in quoting.items() if papers} == {
        88.41: [LATE],
        84.72: [WICK],
        81.53: [WICK, LATE],
    }
    [account] = graph.method("BoatNet").accounts
    assert [(run.raw, run.paper.id) for run in account.reproduced] == [
        ("80.9", WICK),
        ("81.71", LATE),
    ]
    said = "reported 81.53, quoted by 2 papers, reproduced at 80.9 to 81.71"
    assert said in cli("method", "BoatNet").stdout


def test_a_score_of_another_paper_is_reproduced_only_if_something_says_so(graph, save):
    more = f"method,accuracy,paper\nBoatNet,79.11,{KELP}\nBoatNet (re-implemented),78.22,{KELP}"
    graph.load(save("more.csv", more), benchmark=BOARD)
    assert [rows(graph)[value].provenance for value in (81.53, 79.11, 78.22)] == [
        "reported",
        "not known",
        "reproduced",
    ]


def test_a_score_that_its_paper_lacks_is_pointed_out(graph):
    assert [value for value, row in rows(graph).items() if row.is_missing] == [77.77]
    assert "77.77" in finding(graph.leaderboard(BOARD), "not-in-paper")


def test_the_order_of_loading_does_not_matter(graph, files, tmp_path):
    backwards = citewalk.open(tmp_path / "backwards.db")
    for file in reversed(files):
        backwards.load(file)
    assert all_answers(backwards, [BOATS]) == all_answers(graph, [BOATS])


def test_unloading_a_paper_takes_its_names_and_quotes_away(graph, files, tmp_path):
    graph.unload(files[2])
    assert [rows(graph)[value].method for value in (89.96, 88.41, 84.72)] == [None, "WickNet", None]
    assert [paper.id for paper in rows(graph)[81.53].quoted_by] == [LATE]
    graph.unload(files[3])
    (never := citewalk.open(tmp_path / "never.db")).load(*files[:2])
    assert graph.leaderboard(BOARD) == never.leaderboard(BOARD)
    assert "not-in-paper" not in codes(graph.leaderboard(BOARD))
    assert graph.verify().sound
