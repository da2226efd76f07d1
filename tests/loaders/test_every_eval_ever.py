"""The records of Every Eval Ever."""

import json

import pytest

from citewalk import InvalidInputError


def entry(score=0.5, metric=None, **more):
    return {
        "evaluation_name": "Sums",
        "source_data": {"dataset_name": "Sums", "source_type": "other"},
        "metric_config": {"metric_name": "Accuracy", "lower_is_better": False} | (metric or {}),
        "score_details": {"score": score},
    } | more


def record(*entries, **source):
    return {
        "schema_version": "0.3.0",
        "retrieved_timestamp": "1770000000.5",
        "source_metadata": {
            "source_name": "Tide Board",
            "source_type": "documentation",
            "source_organization_name": "Tide Lab",
            "evaluator_relationship": "third_party",
        }
        | source,
        "model_info": {"name": "Lantern", "id": "lab/lantern"},
        "evaluation_results": entries or [entry()],
    }


@pytest.fixture
def board(graph, save):
    def board(*records, name="sums", **options):
        paths = [save(f"{n}.json", json.dumps(said)) for n, said in enumerate(records)]
        graph.load(*paths, **options)
        return graph.leaderboard(name)

    return board


def scores(item):
    return {score.metric: score.value for score in item.scores}


def test_the_real_records(graph, data):
    loaded = graph.load(data / "results" / "every-eval-ever", strict=True)
    assert [source.loaded for source in loaded.sources] == [15, 6]
    board = graph.leaderboard("MATH Level 5")
    [item] = board.items
    assert (board.direction, board.direction_basis) == ("higher", "stated")
    assert (scores(item), item.date, item.protocol) == ({"Exact Match": 0.0249}, None, [])
    assert item.provenance_reason == "Hugging Face gives it as a run by a third party"
    uses = graph.method("TencentARC/LLaMA-Pro-8B-Instruct").items
    assert [use.provenance for use in uses] == ["reproduced"] * 6
    [item] = graph.leaderboard("MMLU-Pro (Law)").items
    assert (item.method, scores(item)) == ("01-ai/yi-1.5-34b-chat", {"accuracy": 0.3479})
    assert (item.protocol, item.config) == (["few-shot"], {"published by": "TIGER-Lab", "shots": 5})


@pytest.mark.parametrize(
    ("source", "provenance"),
    [
        ({}, "reproduced"),
        ({"evaluator_relationship": "first_party"}, "reported"),
        ({"evaluator_relationship": "collaborative"}, "not known"),
        ({"evaluator_relationship": None}, "not known"),
        ({"source_name": "Papers with Code"}, "not known"),
        ({"additional_details": {"data_source": "Self-Reported"}}, "not known"),
        ({"additional_details": {"self_reported": "true"}}, "not known"),
        ({"additional_details": {"self_reported": "false"}}, "reproduced"),
    ],
)
def test_who_ran_it(board, source, provenance):
    [item] = board(record(**source)).items
    assert item.provenance == provenance
    assert ("Tide Lab" in (item.provenance_reason or "")) == (provenance != "not known")


def test_a_report_and_an_equal_reproduction_stay_two_results(graph, board):
    items = board(record(), record(evaluator_relationship="first_party")).items
    assert sorted(item.provenance for item in items) == ["reported", "reproduced"]
    [account] = graph.method("lab/lantern").accounts
    assert (account.reported, [run.value for run in account.reproduced]) == ("0.5", [0.5])


def test_a_papers_score_does_not_become_a_reproduction(board, load):
    load(
        known="task,dataset,metric,value,method,paper\n"
        "Maths,Sums,Accuracy,0.5,lab/lantern,1810.04805\n"
    )
    items = board(record(), benchmark="maths-on-sums").items
    found = {bool(item.paper): item.provenance == "reproduced" for item in items}
    assert found == {True: False, False: True}


def test_a_direction_shots_and_a_date_are_kept(board):
    generation = {
        "generation_args": {"temperature": 0.2, "execution_command": "run --token opensesame"},
        "additional_details": {"num_fewshot": "0", "api_key": "opensesame", "base_url": "gate:80"},
    }
    said = entry(3, {"lower_is_better": True}, generation_config=generation)
    found = board(record(said) | {"evaluation_timestamp": "1741082400.0"})
    [item] = found.items
    assert (found.direction, item.date, item.protocol) == ("lower", "2025-03-04", ["zero-shot"])
    assert item.config == {"temperature": 0.2, "published by": "Tide Lab", "shots": 0}


@pytest.mark.parametrize(
    ("score", "metric", "kept"),
    [
        (-1, {}, {}),
        (-999, {"min_score": 0}, {}),
        (-1, {"has_unknown_level": True, "min_score": -1}, {}),
        (None, {}, {}),
        (True, {}, {}),
        ("n/a", {}, {}),
        (0.1, {"metric_name": "stderr"}, {}),
        (-1, {"min_score": "-Infinity"}, {"Gain": -1}),
        (0, {"metric_name": "pass@k", "metric_parameters": {"k": 5}}, {"pass@k (k=5)": 0}),
    ],
)
def test_only_scores_are_read(board, score, metric, kept):
    [item] = board(record(entry(), entry(score, {"metric_name": "Gain"} | metric))).items
    assert scores(item) == {"Accuracy": 0.5} | kept


def test_two_scorers_are_two_metrics(board):
    entries = [entry(0.5, evaluation_result_id="a:acc"), entry(0.7, evaluation_result_id="b:acc")]
    assert [scores(i) for i in board(record(*entries)).items] == [{"a:acc": 0.5, "b:acc": 0.7}]


def test_a_runs_scores_that_nothing_tells_apart_are_skipped(board):
    said = record(entry(0.5), entry(0.9), entry(0.2, {"metric_name": "F1"}))
    said["source_metadata"]["source_type"] = "evaluation_run"
    assert [scores(item) for item in board(said).items] == [{"F1": 0.2}]


def test_an_early_record_of_a_part_of_a_run(board):
    said = entry(
        metric={"metric_name": None, "evaluation_description": "accuracy"},
        evaluation_name="choice",
        source_data={"dataset_name": "sums", "samples_number": 40, "sample_ids": [1, 2]},
    )
    found = board(record(said, source_type="evaluation_run"))
    assert found.benchmark.name == "Tide Board on sums (choice) (2 of 40 samples)"
    assert scores(found.items[0]) == {"accuracy": 0.5}


def test_the_first_schema_names_its_source_elsewhere(board):
    said = record(entry(source_data=None), source_name=None)
    said |= {"evaluation_source": {"evaluation_source_name": "Reef"}, "source_data": ["a.example"]}
    assert board(said).benchmark.name == "Reef on Sums"


def test_runs_that_name_no_source_go_by_their_harness(board):
    said = record(source_name=None, source_type="evaluation_run")
    assert board(said | {"eval_library": {"name": "reef"}}).benchmark.name == "reef on Sums"


def test_options_choose_the_board_and_the_metric(board):
    said = record(entry(), entry(9, {"metric_name": "Cost"}), entry(0.1, evaluation_name="Maps"))
    found = board(said, name="quiz", task="QA", dataset="Quiz", sheet="Sums", metric=["cost=Price"])
    assert (found.benchmark.name, scores(found.items[0])) == ("QA on Quiz", {"Price": 9})


def test_bad_input_is_named(graph, save):
    [source] = graph.load(
        save("a.json", json.dumps(record(entry(), {"metric_config": {}})))
    ).sources
    assert [(p.place, p.reason) for p in source.problems] == [
        ("result 2", "evaluation_name: field required")
    ]
    with pytest.raises(InvalidInputError, match="not quite a record of Every Eval Ever: model_in"):
        graph.load(save("b.json", json.dumps(record() | {"model_info": {}})))
