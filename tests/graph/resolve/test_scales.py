"""One metric's scores are ranked on one scale, or not at all."""

import pytest

from tests.support import table


def source(metric, values):
    return table(
        "task,dataset,metric,value,method", [("T", "D", metric, v, f"M{v}") for v in values]
    )


@pytest.mark.parametrize(
    ("metric", "theirs", "ours", "ranked"),
    [
        ("F1", "12.9 8.1", "0.135", "13.5|12.9|8.1"),
        ("Accuracy", "91.0 85.5", "0.9±0.01", "91.0|90 ± 1|85.5"),
        ("exact_match", "80.1 30.2 2.5", "0.5534", "80.1|55.34|30.2|2.5"),
        ("Accuracy", "0.91 0.85", "88.2%", "0.91|0.882|0.85"),
        ("Accuracy", "91.0 0.885 85.5", "", "91.0|88.5|85.5"),
        ("WER", "2.1 9.5", "0.052", "2.1|5.2|9.5"),
        ("Latency", "20ms 35ms", "0.03s", "20ms|30 ms|35ms"),
        ("Number of params", "1.2M 25M", "7.8", "1.2M|7.8M|25M"),
        ("Number of params", "110120 1.2M", "5160", "5.16K|110120|1.2M"),
        # These small values are what they seem.
        ("Error", "0.21 0.35 1.4 12.0", "0.2", "0.2|0.21|0.35|1.4|12.0"),
        ("Error", "0.21 12.0", "", "0.21|12.0"),
        ("Accuracy", "45.2 30.1 0.4", "", "45.2|30.1|0.4"),
        ("Accuracy", "45.2 30.1", "0.35%", "45.2|30.1|0.35%"),
        ("Return", "60 90", "0.85", "90|60|0.85"),
        ("RMSE", "35.1 60.2", "0.412", "0.412|35.1|60.2"),
    ],
)
def test_scores_are_ranked_on_one_scale(graph, load, metric, theirs, ours, ranked):
    load(theirs=source(metric, theirs.split()))
    if ours:
        load(ours=source(metric, ours.split()))
    board = graph.leaderboard("D")
    assert "|".join(board.columns[0].cell(row)[1] for row in board.items if row.rank) == ranked
    assert sorted(row.raw for row in board.items) == sorted(f"{theirs} {ours}".split())


@pytest.mark.parametrize(
    ("metric", "theirs", "ours"),
    [("Accuracy", "25.0 2.1", "0.4"), ("WER", "4.1 9.5", "0.05"), ("Time", "2s 3s", "30fps")],
)
def test_an_unclear_scale_is_neither_ranked_nor_printed(graph, load, cli, metric, theirs, ours):
    load(theirs=source(metric, theirs.split()), ours=source(metric, [ours]))
    last = graph.leaderboard("D").items[-1]
    assert (last.raw, last.value, last.rank) == (ours, None, None)
    for command in ("leaderboard", "compare"):
        assert cli(command, "D", "--format", "latex").exit_code == 2
    assert cli("leaderboard", "D", "--where", f"{metric}>0", "--format", "latex").exit_code == 0


def test_a_bound_is_in_its_own_unit(graph, load):
    load(one=source("Latency (ms)", [20, 900]))
    assert [row.raw for row in graph.leaderboard("D", where="Latency (ms)<0.5s").items] == ["20"]
