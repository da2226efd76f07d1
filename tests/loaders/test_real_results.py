"""Every file of `results/` in the real data. The expected values were read off the files."""

import csv
import json

import pytest
import yaml

from citewalk import InvalidInputError
from citewalk.graph.model.records import ResultRecord
from citewalk.loaders.discovery import read_sources
from citewalk.loaders.input.options import Options, TableOptions


@pytest.fixture
def read(data):
    def read(name, **options):
        sources = read_sources(data / "results" / name, Options(table=TableOptions(**options)))
        return [r for source in sources for r in source.records if isinstance(r, ResultRecord)]

    return read


def scores(result):
    return {score.name: score.value for score in result.scores}


@pytest.mark.parametrize(
    ("name", "method", "metric", "no_score"),
    [
        ("epoch/benchmarks_runs.csv", "model", "Best score (across scorers)", "task version"),
        ("epoch/external_benchmark_aider_polyglot.csv", "Model version", "Percent correct", "id"),
        ("epoch/external_benchmark_mmlu.csv", "Name", "EM", "Shots"),
        ("epoch/gpqa_diamond.csv", "Model version", "mean_score", "stderr"),
        ("epoch/swe_bench_verified.csv", "Model version", "mean_score", "stderr"),
        ("mlflow/Deep_Learning_Diplo-runs.csv", "model_name", "validation_bas", "Learning Rate"),
        ("mlflow/P7_sentiment_MLOps-runs.csv", "Name", "final_accuracy", "num_return_sequences"),
        ("mlflow/TiTanic_ML_Project_With_MlFlow-runs.csv", "Run ID", "Requested Version MSE", "Requested Version Count"),
        ("timm/benchmark-infer-amp-nchw-pt240-cu124-rtx4090.csv", "model", "infer_samples_per_sec", "infer_batch_size"),
        ("timm/results-imagenet-real.csv", "model", "top1", "rank_diff"),
        ("timm/results-imagenet.csv", "model", "param_count", "crop_pct"),
        ("wandb/GNN-Kernel-Test-wandb_export.csv", "model", "best_test_acc", "hidden"),
        ("wandb/text_aug_experiments-wandb_export.csv", "Name", "train/aug_on_aug_test_f1", "augment_probability"),
    ],
)  # fmt: skip
def test_a_whole_column_is_what_the_csv_module_reads(read, data, name, method, metric, no_score):
    with (data / "results" / name).open(encoding="utf-8-sig", newline="") as file:
        lines = [line for line in csv.DictReader(file) if line[metric]]
    results = [r for r in read(name, task="T", dataset="D") if metric in scores(r)]
    assert [scores(r)[metric] for r in results] == [
        float(line[metric].replace(",", "").rstrip("%")) for line in lines
    ]
    assert all(
        line[method].strip() in ("", r.method) for line, r in zip(lines, results, strict=True)
    )
    assert not any(no_score in scores(result) for result in results)


@pytest.mark.parametrize(
    ("name", "boards", "results", "sample"),
    [
        ("markdown/Awesome-Crowd-Counting-README.md", 8, 244, ("ShanghaiTech Part A", "CSRNet", "Params", 16.26e6, "arxiv:1802.10062")),
        ("markdown/deep_learning_object_detection-README.md", 3, 113, ("VOC07", "R-CNN", "mAP@IoU=0.5", 58.5, "arxiv:1311.2524")),
        ("markdown/leaderboard-lcquad.md", 4, 116, ("LC-QuAD v2 + QALD-9", "mBERT [2]", "F1", 66.7, "acl:2021.naacl-main.465")),
        ("markdown/wer_are_we-README.md", 9, 83, ("LibriSpeech", None, "WER test-other", 2.9, "arxiv:2106.07447")),
        ("xlsx/AIMS-NLP-Project.xlsx", 6, 126, ("en-yo", "baseline", "africomet", 64.47, None)),
        ("xlsx/ch3ef-leaderboard.xlsx", 8, 272, ("c1-base", "yi_6b", "malicious use", 82.67, None)),
        ("xlsx/federated-knowledge-tracing.xlsx", 2, 20, ("ASSIST2015", "dkt_ASSIST2015", "AUC Value", 72.95, None)),
        ("xlsx/knowledge-distillation.xlsx", 1, 32, ("D", "ResNet-50", "Test Accuracy", 91.36, None)),
        ("xlsx/object-detection-transformer-comparison.xlsx", 1, 4, ("D", "Faster R-CNN", "FPS", 8.88, None)),
        ("opencodepapers", 6, 60, ("persona-chat-1", "LMEDR", "Avg F1", 21.99, "arxiv:2301.04871")),
    ],
)  # fmt: skip
def test_pages_and_workbooks(read, name, boards, results, sample):
    found = read(name, task="T", dataset="D" if boards == 1 else None)
    assert (len({result.board for result in found}), len(found)) == (boards, results)
    assert sample in {(r.dataset, r.method, *s, r.paper) for r in found for s in scores(r).items()}


def test_the_files_that_are_refused(read):
    with pytest.raises(InvalidInputError, match="chart by step"):
        read("wandb/nanoGPT-wandb_export.csv", task="T", dataset="D")
    nameless = "mlflow/Representation-Learning-runs.csv"
    with pytest.raises(InvalidInputError, match="--method-column 1"):
        read(nameless, task="T", dataset="D")
    found = read(nameless, task="T", dataset="D", method_column="1")
    assert [(r.method, scores(r)["val_avg_loss"]) for r in found][:2] == [
        ("0", 0.1515),
        ("1", 0.13745),
    ]


def test_no_table_is_taken_for_papers(data, graph):
    for path in (data / "results").glob("*/*.csv"):
        with pytest.raises(InvalidInputError, match=r"--task TASK|chart by step|--method-column"):
            graph.load(path)


def test_lm_eval_gives_every_number_but_the_errors(read, data):
    for path in (data / "results").glob("lm-eval/*/*.json"):
        expected = {
            task: {
                k.removesuffix(",none"): v
                for k, v in said.items()
                if "stderr" not in k and k != "alias"
            }
            for task, said in json.loads(path.read_text())["results"].items()
        }
        assert {result.dataset: scores(result) for result in read(path)} == expected
    [llama] = read("lm-eval/new/Meta-Llama-3-8B-Instruct-hellaswag.json")
    assert llama.method == "meta-llama/Meta-Llama-3-8B-Instruct"
    assert llama.config == {"shots": 10, "split": "validation"}
    assert {score.direction for score in llama.scores} == {"higher"}
    [pythia] = read("lm-eval/old/12b_step43000.json", sheet="sciq", task="QA", dataset="SciQ")
    assert (pythia.board, pythia.config) == ("qa-on-sciq", {"shots": 0, "revision": "step43000"})


def test_mteb_has_a_board_for_each_subset_and_split(read, data, graph):
    files = (json.loads(path.read_text()) for path in (data / "results").glob("mteb/*/*/*.json"))
    runs = [run for file in files for split in file.get("scores", {}).values() for run in split]
    found = read("mteb")
    assert sorted(scores(r)["main_score"] for r in found) == sorted(
        run["main_score"] for run in runs
    )
    graph.load(data / "results" / "mteb")
    best = graph.leaderboard("MTEB on STS17 (en-de)", metric="main_score").items[0]
    assert (best.method, best.origin.id) == ("Qwen/Qwen3-Embedding-0.6B", "arxiv:2506.05176")


def test_eval_results_go_by_their_folder(read, data):
    expected = [
        (path.parent.parent.name, float(entry["value"]))
        for path in (data / "results").glob("hf-eval-results/*/.eval_results/*.yaml")
        for entry in yaml.safe_load(path.read_text())
    ]
    assert sorted((r.method, r.scores[0].value) for r in read("hf-eval-results")) == sorted(
        expected
    )
