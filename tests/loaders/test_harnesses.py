"""Harness output in the shapes of which the real data has no sample."""

import json

import pytest

from citewalk import InvalidInputError

RUN = {
    "results": {
        "sums": {
            "exact_match,strict-match": 0.5,
            "exact_match_stderr,strict-match": "N/A",
            "odd,none": 3,
        },
        "a group": {" ": " ", "alias": "a group"},
    },
    "higher_is_better": {"sums": {"odd": False}},
    "n-shot": {"sums": 8},
    "config": {"model_args": {"pretrained": "lab/lantern"}, "limit": 10.0},
}


def test_filters_directions_and_a_limit_are_kept(graph, save):
    graph.load(save("results.json", json.dumps(RUN)))
    board = graph.leaderboard("sums", metric="odd")
    assert [metric.name for metric in board.metrics] == ["exact_match (strict-match)", "odd"]
    assert (board.direction, board.direction_basis) == ("lower", "stated")
    assert board.benchmark.dataset == "sums (limit 10)"
    assert [(i.method, i.config) for i in board.items] == [
        ("lab/lantern", {"shots": 8, "limit": 10})
    ]


def test_a_model_is_named_by_its_folders(graph, save):
    entry = "- dataset:\n    id: lab/tides\n    task_id: default\n  value: 20.90\n"
    task = {"task_name": "Reefs", "scores": {"dev": [{"main_score": 0.5, "hf_subset": "default"}]}}
    graph.load(
        save("models--lab--lantern/snapshots/abc/.eval_results/tides.yaml", entry),
        save("lab__ember/no_revision_available/Reefs.json", json.dumps(task)),
    )
    assert [(i.method, i.raw) for i in graph.leaderboard("tides").items] == [
        ("lab/lantern", "20.90")
    ]
    assert graph.leaderboard("Reefs (dev)").items[0].method == "lab/ember"
    with pytest.raises(InvalidInputError, match="names no model"):
        graph.load(save("tides.yaml", entry))


@pytest.mark.parametrize(
    "text",
    [
        '{"results": {"acc_stderr": 1}}',
        '{"scores": {"test": {"main_score": 1}}}',
        '{"task-hierarchy": [], "title": "a"}',
        json.dumps(RUN)[:-30],
    ],
)
def test_a_file_that_only_looks_like_one_is_refused(graph, save, text):
    with pytest.raises(InvalidInputError, match=r"not quite|cut short"):
        graph.load(save("a.json", text))
