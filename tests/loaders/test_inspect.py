"""Inspect's logs, as JSON and as archives."""

import io
import json

import pytest

from citewalk import InvalidInputError
from citewalk.graph import limits
from citewalk.loaders.results.inspect_log import zipfile


def scorer(name="match", metrics=None, **more):
    values = metrics or {"accuracy": 0.75, "stderr": 0.25}
    listed = {key: {"name": key, "value": value} for key, value in values.items()}
    return {"name": name, "scorer": name, "metrics": listed} | more


def log(*scorers, status="success", results=None, **spec):
    return {
        "version": 2,
        "status": status,
        "eval": {
            "run_id": "a",
            "created": "2025-03-04T10:00:00+02:00",
            "task": "lab/sums",
            "dataset": {"samples": 4},
            "model": "hf/lab/lantern",
            "config": {},
        }
        | spec,
        "results": {"total_samples": 4, "completed_samples": 4, "scores": scorers or [scorer()]}
        | (results or {}),
    }


def archive(members, packing=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", packing) as written:
        for name, content in members.items():
            written.writestr(name, json.dumps(content))
    return packed.getvalue()


@pytest.fixture
def board(graph, save):
    def board(said, **options):
        graph.load(save("log.json", json.dumps(said)), **options)
        return graph.leaderboard("sums")

    return board


def scores(item):
    return {score.metric: score.value for score in item.scores}


def test_the_real_log_is_of_three_samples_and_says_so(graph, data):
    graph.load(data / "results" / "inspect", strict=True)
    board = graph.leaderboard("arc_easy")
    [item] = board.items
    assert board.benchmark.name == "Inspect on arc_easy (3 of 2376 samples)"
    assert (item.method, scores(item)) == ("ollama/qwen2.5:0.5b", {"accuracy": 1 / 3})
    assert (item.date, item.provenance) == ("2025-10-21", "not known")
    assert item.config == {"epochs": 1, "scorer": "choice"}


@pytest.mark.parametrize("packing", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_a_folder_of_archives_gives_the_runs_that_ended(graph, save, packing):
    start = {"_journal/start.json": {"eval": log()["eval"]}}
    done = save("logs/a.eval", archive(start | {"header.json": log()}, packing))
    save("logs/running.eval", archive(start, packing))
    save("logs/logs.json", json.dumps({"a.eval": log()}))
    _, running = graph.load(done.parent).sources
    assert "“started”" in running.problems[0].reason
    assert [(i.method, i.value) for i in graph.leaderboard("sums").items] == [("lab/lantern", 0.75)]


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (log(status="error"), "“error”"),
        (log(status="cancelled"), "“cancelled”"),
        (log() | {"invalidated": True}, "“invalidated”"),
        (log(scorer(metrics={"accuracy": float("nan")})), "no score"),
        (log() | {"results": None}, "no score"),
    ],
)
def test_a_run_with_no_valid_score_is_skipped(graph, save, said, cause):
    [source] = graph.load(save("log.json", json.dumps(said))).sources
    assert (source.loaded, source.skipped) == (0, 1)
    assert cause in source.problems[0].reason


@pytest.mark.parametrize(
    ("said", "share"),
    [
        (log(config={"limit": 20}), ""),
        (log(config={"limit": [1, 3]}), " (2 of 4 samples)"),
        (log(config={"limit": 4}, dataset={}), " (only 4 samples)"),
        (log(dataset={"samples": 4, "sample_ids": ["b"]}), " (1 of 4 samples)"),
        (log(results={"completed_samples": 3}), " (3 of 4 samples)"),
        (log(scorer(scored_samples=3)), " (3 of 4 samples)"),
        (
            log(config={"epochs": 2}, results={"total_samples": 8, "completed_samples": 7}),
            " (3 of 4 samples)",
        ),
    ],
)
def test_a_part_of_a_run_has_its_own_board(board, said, share):
    assert board(said).benchmark.name == f"Inspect on sums{share}"


def test_a_named_board_takes_only_whole_runs(graph, save, load):
    load(known="task,dataset,metric,value,method\nMaths,Sums,Exact,0.5,Ember\n")
    logs = {"whole.json": log(), "part.json": log(config={"limit": 1}, model="lab/spark")}
    paths = [save(name, json.dumps(said)) for name, said in logs.items()]
    graph.load(*paths, benchmark="maths-on-sums", metric=["accuracy=Exact"])
    assert [(i.method, scores(i)) for i in graph.leaderboard("maths-on-sums").items] == [
        ("lab/lantern", {"Exact": 0.75}),
        ("Ember", {"Exact": 0.5}),
    ]
    assert graph.leaderboard("maths-on-sums-1-of-4-samples").items[0].method == "lab/spark"


def test_scorers_reducers_and_groups_are_separate_metrics(board):
    grouped = {
        key: {"name": "hard", "value": value, "params": {"metric": {"name": kind}}}
        for key, kind, value in [("hard", "accuracy", 0.3), ("hard2", "stderr", 0.1)]
    }
    said = log(
        scorer(reducer="mean"),
        scorer(metrics={"accuracy": 1.0, "bootstrap_stderr": 0.1}, reducer="pass_at_2"),
        scorer("tone", {"mean": 0.2, "std": 0.1, "var": 0.01}, scorer="judge"),
        scorer("exact") | {"metrics": grouped},
        config={"epochs": 2},
        results={"total_samples": 8, "completed_samples": 8},
    )
    [item] = board(said).items
    assert item.config == {"epochs": 2}
    assert scores(item) == {
        "accuracy (match)": 0.75,
        "accuracy (match, pass_at_2)": 1.0,
        "mean (judge/tone)": 0.2,
        "accuracy/hard (exact)": 0.3,
    }


def test_a_log_of_version_1_has_one_scorer(board):
    results = {"scorer": {"name": "match"}, "metrics": scorer()["metrics"]}
    assert scores(board(log() | {"version": 1, "results": results}).items[0]) == {"accuracy": 0.75}


@pytest.mark.parametrize(
    ("spec", "protocol"),
    [
        ({"task_args": {"fewshot": 10}}, ["few-shot"]),
        ({"task_args": {"fewshot": 0, "shuffle_fewshot": True}}, ["zero-shot"]),
        ({"task": "sums_5_shot"}, ["few-shot"]),
        ({}, []),
    ],
)
def test_shots_are_the_protocol(board, spec, protocol):
    assert board(log(**spec)).items[0].protocol == protocol


@pytest.mark.parametrize("model", ["hf/local", "vllm//home/olavi/runs/lantern"])
def test_no_credential_address_or_home_is_stored(board, store, model):
    said = log(
        model=model,
        model_base_url="https://gate.example/v1?key=opensesame",
        model_args={"api_key": "opensesame"}
        | ({"model_path": "/home/olavi/runs/lantern"} if model == "hf/local" else {}),
        model_generate_config={"temperature": 0.5, "extra_headers": {"X": "opensesame"}},
        task_args={
            "judge": {"api_key": "opensesame"},
            "grader": "https://gate.example/opensesame",
            "file": "/home/olavi/sets/sums.csv",
        },
    )
    [item] = board(said).items
    assert item.method == "lantern"
    kept = {"file": "sets/sums.csv", "temperature": 0.5, "epochs": 1, "scorer": "match"}
    assert item.config == kept
    stored = b"".join(path.read_bytes() for path in store.parent.glob(f"{store.name}*"))
    assert not any(word in stored for word in (b"opensesame", b"olavi", b"gate.example"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", json.dumps(log())[:-20], "cut short"),
        ("a.json", json.dumps(log(model=None)), "not quite a log of Inspect: eval.model"),
        ("a.json", json.dumps(log() | {"samples": ["a" * 2**20]}), "at most 1 MB.*log convert"),
        ("a.eval", archive({"header.json": log()})[:-30], "cut short or damaged"),
        ("a.eval", archive({"other.json": {}}), "holds no header.json"),
        ("a.eval", archive({"header.json": "a" * 2**24}), "header is over 16 MB"),
    ],
    ids=range(6),
)
def test_a_bad_log_is_refused(graph, save, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", 2**20)
    with pytest.raises(InvalidInputError, match=cause):
        graph.load(save(name, content))
