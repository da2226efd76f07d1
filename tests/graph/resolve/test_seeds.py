"""Runs that differ only in their seed are one result."""

import pytest

from tests.support import ids

SEEDS = "Model,Seed,Accuracy\nNet,1,70.0\nNet,2,71.0\nNet,3,75.0\nRival,1,74.0\n"
MEAN = "72.0 ± 2.6"


@pytest.fixture
def board(graph, save):
    def rows(*texts):
        for number, text in enumerate(texts):
            graph.load(save(f"runs{number}.csv", text), task="T", dataset="D")
        return [(row.method, row.raw, row.runs) for row in graph.leaderboard("D").items]

    return rows


def runs(header, template):
    lines = (template.format(n=n, v=v) for n, v in ((1, "70.0"), (2, "71.0"), (3, "75.0")))
    return "\n".join([header, *lines, ""])


def test_a_metric_that_names_its_folds_is_no_seed(graph, load):
    rows = "".join(f"T,D,Accuracy (10-fold),{value},2001.00001\n" for value in (73, 79))
    load(runs=f"task,dataset,metric,value,paper\n{rows}")
    assert [row.raw for row in graph.leaderboard("D").items] == ["79", "73"]


def test_the_best_seed_does_not_lead(graph, board):
    assert board(SEEDS) == [("Rival", "74.0", None), ("Net", MEAN, 3)]
    assert [(use.rank, use.ranked) for use in graph.method("Net").items] == [(2, 2)]
    assert [(row.cells, row.runs) for row in graph.compare("D").items][1] == ([MEAN], [3])


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("Model,random_seed,Accuracy", "Net,4{n},{v}"),
        ("Model,params.seed,Accuracy", "Net,{n}.0,{v}"),
        ("Model,Run,Accuracy", "Net,{n},{v}"),
        ("Model,Trial,Accuracy", "Net,trial {n},{v}"),
        ("Model,Fold,Seed,Accuracy", "Net,{n},0,{v}"),
        ("Model,Name,Run ID,Seed,Accuracy", "Net,{n}x-try,a{n},{n},{v}"),
        ("Model,Seed,best_epoch,Accuracy", "Net,{n},1{n},{v}"),
        ("Model,Name,Accuracy", "Net,net-seed{n},{v}"),
        ("Name,Seed,Accuracy", "Net_s{n},{n},{v}"),
        ("Name,Seed,Accuracy", "Net-run{n},4{n},{v}"),
        ("Name,Seed,Accuracy", "Net_2024010{n}_1200,4{n},{v}"),
        ("Model,Accuracy", "Net (seed {n}),{v}"),
    ],
)
def test_a_seed_has_many_spellings(board, header, template):
    assert board(runs(header, template)) == [("Net", MEAN, 3)]


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("Model,Seed,lr,Accuracy", "Net,{n},0.{n},{v}"),
        ("Model,Seed,Accuracy", "Net-{n}8,{n},{v}"),
        ("Model,Seed,Accuracy", "vit-base-{n}6,{n},{v}"),
        ("Model,num_seeds,Accuracy", "Net,{n},{v}"),
        ("Model,Paper,Accuracy", "Net run {n},2001.00001,{v}"),
        ("Model,Name,Accuracy", "Net,variant {n},{v}"),
    ],
)
def test_other_experiments_stay_apart_in_a_comparison_too(graph, board, header, template):
    assert [raw for _, raw, _ in board(runs(header, template))] == ["75.0", "71.0", "70.0"]
    assert [row.cells for row in graph.compare("D").items] == [["75.0"], ["71.0"], ["70.0"]]


def test_a_number_in_a_name_is_no_seed(board):
    assert board(runs("Model,Seed,Accuracy", "GPT-2,{n},{v}")) == [("GPT-2", MEAN, 3)]


def test_generated_names_do_not_part_runs(board):
    text = "Name,Seed,F1\nshy-owl-4,1,70.0\nbold-elk-5,2,71.0\nicy-fox-6,3,75.0"
    assert board(text) == [("shy-owl-4 and 2 more", MEAN, 3)]


@pytest.mark.parametrize(
    ("column", "a", "b"), [("Name", "aug-s{}", "base-s{}"), ("epoch", "9", "3")]
)
def test_repeated_seeds_show_two_experiments(board, column, a, b):
    scores = ((a, 1, 80), (a, 2, 82), (b, 1, 60), (b, 2, 61))
    lines = (f"Net,{setting.format(seed)},{seed},{value}" for setting, seed, value in scores)
    text = "\n".join([f"Model,{column},Seed,F1", *lines])
    assert board(text) == [("Net", "81.0 ± 1.4", 2), ("Net", "60.5 ± 0.7", 2)]


def test_a_file_for_each_seed_is_one_experiment(board):
    header, *lines = SEEDS.splitlines()[:4]
    assert board(*(f"{header}\n{line}" for line in lines)) == [("Net", MEAN, 3)]


def test_a_copy_of_the_file_adds_no_runs(board):
    assert board(SEEDS, SEEDS)[1:] == [("Net", MEAN, 3)]


def test_each_score_counts_its_own_runs_and_a_size_has_no_deviation(graph, board):
    board("Model,Seed,Accuracy,F1,Params\nN,1,70%,0.5,2M\nN,2,71%,,2M\nN,3,75%,0.7,2M")
    [row] = graph.leaderboard("D").items
    assert [score.raw for score in row.scores] == ["72.0% ± 2.6%", "0.6 ± 0.1 (n=2)", "2M"]


def test_the_id_of_a_run_leads_to_the_mean(graph, board):
    board("Model,Seed,Accuracy\nNet,2,71.0")
    [former] = ids(graph.leaderboard("D"))
    board(SEEDS)
    assert [row.raw for row in graph.leaderboard("D", row=former).items] == [MEAN]


def test_an_export_loads_back_to_the_same_results(graph, board, cli, tmp_path):
    board(SEEDS)

    def results():
        return [(r.id, r.value, r.raw, r.runs) for r in graph.leaderboard("D").items]

    before = results()
    assert cli("export", "--format", "tables", "-o", "out").exit_code == 0
    graph.unload("runs0.csv")
    graph.load(tmp_path / "out" / "results.csv")
    assert results() == before


def test_a_result_keeps_its_ids_when_its_paper_gains_better_ones(graph, load):
    load(one="task,dataset,metric,value,method,paper\nT,D,F1,80,Net,lab:draft")
    former = ids(graph.leaderboard("D"))
    for better in ("doi:10.1234/net", "arxiv:2001.00001"):
        graph.same("lab:draft", better)
        former += ids(graph.leaderboard("D"))
    assert len(set(former)) == 3
    assert {graph.leaderboard("D", row=name).items[0].id for name in former} == {former[-1]}


@pytest.mark.parametrize(("first", "mean"), [("0.700", MEAN), ("0.3", "48.8 ± 42.0")])
def test_a_fraction_among_runs_in_percent(board, first, mean):
    assert board(SEEDS.replace("70.0", first).replace("74.0", "4.0"))[0] == ("Net", mean, 3)


def test_a_path_that_holds_the_seed_does_not_part_the_runs(board):
    text = runs("Model,Seed,resume,Accuracy", "Net,{n},/scratch/ola/ckpt/net_{n}.pt,{v}")
    assert board(text) == [("Net", MEAN, 3)]
