"""What a load replaces and what it keeps, when a file has moved or goes onto another board."""

import shutil

import pytest

from tests.support import advice_of, codes, ids

RUNS = "Model,Accuracy\n{},{}\n"
BOARD = {"task": "Tides", "dataset": "North"}


def rows(graph, board):
    return [(row.method, row.scores[0].raw) for row in graph.leaderboard(board).items]


def test_a_moved_file_replaces_itself(graph, save):
    old = save("before/mine.csv", RUNS.format("Ebb", 91.5))
    graph.load(old, **BOARD)
    new = old.parent.rename(old.parent.with_name("after")) / "mine.csv"
    new.write_text(RUNS.format("Ebb", 81.5))
    loaded = graph.load(new, **BOARD)
    assert rows(graph, "North") == [("Ebb", "81.5")]
    assert (loaded.stats.sources, "moved" in codes(loaded)) == (1, True)
    assert graph.verify().sound


def test_a_moved_library_replaces_itself(graph, save):
    entries = "".join(f"@misc{{k{n}, title={{Tide {n}}}, doi={{10.1000/{n}}}}}\n" for n in range(3))
    graph.load(old := save("before/refs.bib", entries), cited_by="lab:draft")
    shutil.rmtree(old.parent)
    graph.load(
        save("after/refs.bib", entries.replace("10.1000/2", "10.1000/9")), cited_by="lab:draft"
    )
    cited = {item.id for item in graph.references("lab:draft").items}
    assert cited == {"doi:10.1000/0", "doi:10.1000/1", "doi:10.1000/9"}


@pytest.mark.parametrize(
    ("is_gone", "method", "dataset"),
    [(False, "Ebb", "North"), (True, "Flood", "North"), (True, "Ebb", "South")],
)
def test_a_namesake_replaces_nothing(graph, save, is_gone, method, dataset):
    graph.load(old := save("a/mine.csv", RUNS.format("Ebb", 91.5)), **BOARD)
    if is_gone:
        old.unlink()
    loaded = graph.load(
        save("b/mine.csv", RUNS.format(method, 81.5)), task="Tides", dataset=dataset
    )
    assert loaded.stats.results == 2
    assert ("vanished" in codes(loaded)) == (method == "Flood")


def test_a_rewritten_file_keeps_the_board_that_it_filled_before(graph, save):
    for dataset, score in (("North", 91.5), ("South", 71.5), ("North", 92.5)):
        path = save("out.csv", RUNS.format("Ebb", score))
        loaded = graph.load(path, task="Tides", dataset=dataset)
    assert (rows(graph, "North"), rows(graph, "South")) == ([("Ebb", "92.5")], [("Ebb", "71.5")])
    kept = advice_of(loaded, "other-board")
    graph.unload(*kept.action.arguments["sources"])
    assert ids(graph.benchmarks()) == ["tides-on-north"]


def test_an_unchanged_file_moves_to_the_board_that_is_named_last(graph, save):
    path = save("out.csv", RUNS.format("Ebb", 91.5))
    for dataset in ("Nort", "North"):
        graph.load(path, task="Tides", dataset=dataset)
    assert ids(graph.benchmarks()) == ["tides-on-north"]


def test_a_board_is_one_however_it_is_named(graph, save):
    graph.load(save("out.csv", "Model,Dataset,Accuracy\nEbb,North,91.5\n"), task="Tides")
    graph.load(save("out.csv", RUNS.format("Ebb", 81.5)), benchmark="tides-on-north")
    assert rows(graph, "North") == [("Ebb", "81.5")]


def test_a_source_is_unloaded_by_the_name_that_answers_show(graph, save):
    graph.load(save("deep/down/out.csv", RUNS.format("Ebb", 91.5)), **BOARD)
    assert graph.leaderboard("North").sources == ["down/out.csv"]
    assert graph.unload("down/out.csv").stats.sources == 0


@pytest.mark.parametrize(
    "words",
    [
        ["load", "out.csv", "--benchmark", "A", "--benchmark", "B"],
        ["load", "out.csv", "--task", "T", "--dataset=A", "--dataset=B"],
        ["leaderboard", "Cornell", "-o", "a.csv", "--output", "b.csv"],
        ["origins", "Cornell", "--inferred", "--no-inferred"],
        ["--store", "a.db", "stats", "--store", "b.db"],
        ["--store", "a.db", "--store", "b.db", "stats"],
    ],
)
def test_no_repeated_option_is_dropped(cli, pages, save, words):
    save("out.csv", RUNS.format("Ebb", 91.5))
    refused = cli(*words)
    assert (refused.exit_code, "takes one value" in refused.stderr) == (2, True)


def test_a_column_from_an_older_version_of_the_file_is_pointed_out(graph, save):
    path = save("runs.csv", "Model,Accuracy,F1\nEbb,98.5,70.1\n")
    graph.load(path, metric="Accuracy", **BOARD)
    assert "outdated-part" not in codes(graph.load(path, metric="F1", **BOARD))
    path.write_text("Model,Accuracy,F1\nEbb,89.5,70.1\n")
    assert "outdated-part" in codes(graph.load(path, metric="F1", **BOARD))
