"""A result, a record and a contest count once, under whatever names and roundings."""

import pytest

from citewalk import AmbiguousError
from tests.support import codes, table

PAPERS = [f"arxiv:190{month}.00001" for month in range(1, 10)]


def results(task, dataset, values):
    rows = zip(PAPERS, values, strict=False)
    return [(task, dataset, "PSNR", value, f"Net{paper[9]}", paper) for paper, value in rows]


def boards(*rows):
    return table("task,dataset,metric,value,method,paper", [row for some in rows for row in some])


@pytest.mark.parametrize(
    ("second", "total"),
    [
        ("BERT,87.4,93.2", 1),
        (",87.4,93.2", 1),
        (",87.4,", 2),
        ("BERT,87.5,93.2", 2),
        ("BERT (single),87.4,93.2", 2),
    ],
)
def test_a_papers_score_and_its_rounding_are_one_result(graph, save, second, total):
    text = f"paper,model,EM,F1\n{PAPERS[0]},BERT (ensemble),87.433,93.160\n{PAPERS[0]},{second}"
    graph.load(save("rows.csv", text), task="Reading", dataset="Squid")
    assert graph.leaderboard("Squid").total == total


def test_a_parameter_count_does_not_keep_equal_scores_apart(graph, save):
    for name, count in (("one", 1441580), ("other", 1441589)):
        text = f"paper,model,Accuracy,Params\n{PAPERS[0]},GAT,73.91 ± 0.12,{count}"
        graph.load(save(f"{name}.csv", text), task="Nodes", dataset="Shoal")
    assert graph.leaderboard("Shoal").total == 1


def test_a_rounding_is_no_new_record(graph, save):
    rows = [("Old", 80.1, 0), ("BERT", 93.16, 1), ("BERT (large)", 93.2, 2), ("New", 93.21, 3)]
    text = table("model,F1,paper", [(name, value, PAPERS[n]) for name, value, n in rows])
    graph.load(save("rows.csv", text), task="Reading", dataset="Squid")
    assert [record.method for record in graph.lineage("Squid").records] == ["Old", "BERT", "New"]


@pytest.mark.parametrize(
    ("task", "dataset", "values", "is_twin"),
    [
        ("Image Deblurring", "GoPro", (30.26, 31.85, 32.66), True),
        ("Restoration", "GoPro (trained on GoPro)", (30.26, 31.85, 32.66), True),
        ("Super-Resolution", "GoPro", (20.11, 21.22, 22.33), False),
        ("Deblurring", "GoPro dev", (30.26, 31.85, 32.66), False),
        ("Few-Shot Deblurring", "GoPro", (30.26, 31.85, 32.66), False),
    ],
)
def test_twins_are_found_by_their_names_and_scores(graph, load, task, dataset, values, is_twin):
    first = results("Deblurring", "GoPro", (30.26, 31.85, 32.66, 33.69))
    load(boards=boards(first, results(task, dataset, values)))
    answer = graph.leaderboard("deblurring-on-gopro")
    assert [twin.name for twin in answer.twins] == [f"{task} on {dataset}"] * is_twin
    assert ("same-board" in codes(answer)) == is_twin


def test_two_names_of_a_task_lead_to_each_other(graph, load):
    names = ["Automatic Speech Recognition", "Speech Recognition", "Speech Synthesis"]
    load(boards=boards(*(results(task, f"Set{n}", [9.1]) for n, task in enumerate(names))))
    twins = {task.name: [twin.name for twin in task.twins] for task in graph.tasks().items}
    assert twins == {names[0]: [names[1]], names[1]: [names[0]], names[2]: []}
    assert "same-task" in codes(graph.map(task=names[0]))


def test_a_dataset_means_its_far_larger_board(graph, load):
    large = [("Reading", "Squid", "F1", value, f"Net{value}", "") for value in range(12)]
    load(boards=boards(large, results("Asking", "Squid", (1, 2, 3))))
    [taken] = graph.origins("Squid").taken_for
    assert (taken.id, taken.runner_up.id) == ("reading-on-squid", "asking-on-squid")
    load(more=boards(results("Telling", "Squid", range(9))))
    with pytest.raises(AmbiguousError):
        graph.origins("Squid")


def test_a_board_that_mixes_splits_says_so(graph, load):
    values = (89.5, 88.6, 83.1, 82.2, 81.5)
    load(
        boards=boards(
            results("Nodes", "Cora", values),
            results("Nodes", "Cora (60/20/20 split)", values[:2]),
            results("Nodes", "Cora with public split", values[2:]),
        )
    )
    assert "splits-mixed" in codes(graph.leaderboard("nodes-on-cora"))
    assert "splits-mixed" in codes(graph.compare("nodes-on-cora"))
    assert "splits-mixed" not in codes(graph.leaderboard("nodes-on-cora-60-20-20-split"))
