"""The real archive, model cards and libraries, against counts made without the loaders."""

import csv
import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

import citewalk
from citewalk.graph.model.scores import read_number
from tests.support import BERT, CONVAI2, finding

SQUAD = "question-answering-on-squad1-1"


@pytest.fixture(scope="module")
def everything(data, arxiv_store, tmp_path_factory):
    graph = citewalk.open(shutil.copy(arxiv_store, tmp_path_factory.mktemp("all")))
    return graph, graph.load(data / "paperswithcode", data / "model-index", data / "bibliographies")


def records_in(path):
    text = (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8")
    with text as file:
        content = file.read()
    if path.parent.name == "evaluation-tables":
        return content.count('"model_name"')
    if path.suffix == ".yml":
        return sum(len(m.get("Results") or [0]) for m in yaml.safe_load(content).get("Models", ()))
    if path.suffix == ".md":
        card = yaml.safe_load(content.split("---\n")[1])
        return sum(
            len(m.get("results") or [0]) for m in card.get("model-index") or card["model_index"]
        )
    patterns = {".bib": r"(?mi)^\s*@(?!string|comment|preamble)\w+\s*\{", ".ris": r"(?m)^\W?TY  -"}
    return len(
        re.findall(patterns[path.suffix], content)
        if path.suffix in patterns
        else json.loads(content)
    )


def test_every_record_is_accounted_for(everything):
    _, loaded = everything
    assert len(loaded.sources) == 130
    for source in loaded.sources:
        counted = records_in(Path(source.location))
        assert source.loaded + source.repeats + source.skipped == counted, source.name
    assert "LICENSE" in finding(loaded, "passed-over")


@pytest.mark.parametrize(
    ("path", "results"),
    [
        ("paperswithcode/evaluation-tables/squad.json", 451),
        ("paperswithcode/evaluation-tables/ogb.json", 244),
        ("model-index/mmpretrain/model-index.yml", 473),
    ],
)
def test_results(graph, data, path, results):
    assert graph.load(data / path).stats.results == results


def test_a_model_without_results_is_a_method(everything):
    [found] = (
        everything[0].search("barlowtwins_resnet50_8xb256-coslr-300e_in1k", kind="method").items
    )
    assert found.weight == 0


def test_well_known_names(everything):
    expected = {
        "ResNet": "arxiv:1512.03385",
        "Transformer": "arxiv:1706.03762",
        "GPT-3": "arxiv:2005.14165",
        "T5": "arxiv:1910.10683",
        "CLIP": "arxiv:2103.00020",
        "VGG": "arxiv:1409.1556",
        "ConvAI2": CONVAI2,
    }
    assert {name: everything[0].paper(name).id for name in expected} == expected


def test_squad_rows_have_origins_and_are_not_counted_twice(everything):
    boards = (SQUAD, "question-answering-on-squad2-0")
    rows = [row for board in boards for row in everything[0].leaderboard(board, limit=999).items]
    from_dump = [row for row in rows if any("squad.json" in source for source in row.sources)]
    assert len(from_dump) == 451
    assert sum(row.origin is not None for row in from_dump) >= 0.2 * 451
    assert sum(len(row.sources) == 2 for row in from_dump) > 30


def test_uses_adds_what_the_default_answer_promised(everything):
    graph = everything[0]
    plain, wider = graph.results_citing("BERT"), graph.results_citing(BERT, via="uses")
    assert wider.total - plain.total == plain.more_by_use > 80
    assert graph.results_citing("SQuAD", via="dataset", limit=1).items[0].via == "dataset"


def test_nearly_every_score_with_a_digit_has_a_number(data):
    with gzip.open(data / "arxiv" / "results.csv.gz", "rt", encoding="utf-8") as file:
        scores = [row for row in csv.DictReader(file) if re.search(r"\d", row["value"])]
    read = sum(read_number(row["value"], row["metric"]) is not None for row in scores)
    assert read / len(scores) >= 0.97


def test_the_services_recordings_load(graph, data):
    loaded = graph.load(data / "services")
    formats = {source.format for source in loaded.sources}
    assert formats == {"openalex", "opencitations", "s2-citations", "s2-papers"}
    assert graph.references("W3140854437").total > 100
    assert graph.paper("W3140854437").abstract.startswith("In the last few years")
    assert graph.path("10.1038/sj.cdd.4401289", "10.1096/fj.00-0336fje").paths


def test_null_ids_in_a_reference_list_are_only_counted(graph, data):
    answers = sorted(
        (data / "services" / "semantic-scholar").glob("get_paper_references.*.body.json")
    )
    loaded = graph.load(*answers, cited_by="10.2139/ssrn.2250500")
    assert sum(source.skipped for source in loaded.sources) == 23
    assert (loaded.stats.papers, loaded.stats.citations) == (67 - 23 + 1, 67 - 23)
