import gzip
import json

import pyarrow as pa
import pytest
from pyarrow import parquet

from citewalk import InvalidInputError
from tests.support import BERT, advice_of, numbers_in

URL = "https://arxiv.org/abs/"
METHODS = [
    {
        "name": "BERT",
        "source_url": f"{URL}1810.04805v2",
        "source_title": "Deep Bidirectional Nets",
        "num_papers": 4000,
    },
    {"name": "PaLM", "source_url": f"{URL}2204.02311", "source_title": "Scaling With Pathways"},
]
DATASETS = [
    {
        "name": "Quiz",
        "variants": ["Quiz1.1"],
        "paper": {"title": "A Quiz for All", "url": f"{URL}1606.05250"},
    }
]
ROWS = [
    {"model_name": "BERT + DAE", "metrics": {"EM": "90", "F1": None}},
    {"model_name": "Bert-large (single)", "metrics": {"EM": "80", "F1": None}},
    {
        "model_name": "Reader",
        "metrics": {"EM": "0.705", "F1": "71"},
        "paper_url": f"{URL}2001.00001",
    },
    {
        "model_name": "PALM",
        "metrics": {"EM": "60", "F1": None},
        "paper_url": "https://github.com/a/b",
    },
    {
        "model_name": "Baseline",
        "metrics": {"EM": "50", "F1": None},
        "paper_url": f"{URL}2001.00002",
    },
]
QA = {"task": "QA", "datasets": [{"dataset": "Quiz1.1", "sota": {"metrics": ["EM"], "rows": ROWS}}]}


@pytest.fixture
def archive(graph, load):
    load(methods=json.dumps(METHODS), datasets=json.dumps(DATASETS), tables=json.dumps([QA]))
    return graph


def test_origins_are_inferred_only_on_evidence(archive):
    origins = {r.method: r.origin and r.origin.id for r in archive.leaderboard("Quiz1.1").items}
    assert origins == {
        "BERT + DAE": None,
        "Bert-large (single)": BERT,
        "Reader": "arxiv:2001.00001",
        "PALM": None,
        "Baseline": None,
    }
    answer = archive.origins("Quiz1.1")
    guessed = {item.paper.id: item.guessed_roles for item in answer.items if item.reasons}
    assert guessed == {BERT: ["origin", "component"], "arxiv:2001.00001": ["origin"]}
    assert "BERT" in answer.items[0].methods
    assert archive.origins("Quiz1.1", inferred=False).without_origin == 5


def test_a_board_that_states_origins_gets_no_inferred_ones(archive, load):
    load(mine="task,dataset,metric,value,method,origin\nT,D,F1,1,BERT,\nT,D,F1,2,Net,p\n")
    assert archive.origins("t-on-d").without_origin == 1


def test_via_uses_and_dataset(archive):
    plain = archive.results_citing("BERT")
    assert numbers_in(plain, "more-by-use")[0] == 2
    assert advice_of(plain, "more-by-use").action.arguments["via"] == ["uses"]
    used = archive.results_citing("BERT", via="uses").items[0]
    assert [edge.type for edge in used.evidence.edges] == ["USES", "BUILDS_ON", "INTRODUCED_IN"]
    assert archive.results_citing("BERT", via="uses", inferred=False).total == 0
    assert archive.results_citing("Quiz", via="dataset").total == 5
    assert archive.benchmarks(dataset="Quiz").total == 1


def test_unloading_the_catalogue_takes_its_inferences_along(archive, tmp_path):
    archive.unload(tmp_path / "methods.txt")
    assert [i for i in archive.origins("Quiz1.1").items if "component" in i.roles] == []


def test_a_fraction_among_percentages_is_converted(archive):
    [row] = (row for row in archive.leaderboard("Quiz1.1").items if row.method == "Reader")
    assert (row.scores[0].raw, row.scores[0].value) == ("0.705", 70.5)


def test_a_task_listed_twice_is_folded(load):
    [source] = load(tables=json.dumps([QA, {"task": "NLP", "subtasks": [QA, None]}])).sources
    assert (source.loaded, source.repeats, source.skipped) == (5, 5, 1)


def test_papers_and_code_links(graph, load):
    page = "https://paperswithcode.com/paper/bert"
    papers = [
        {"paper_url": page, "arxiv_id": "1810.04805", "title": "BERT", "date": "2018-10-11"},
        {"title": None},
    ]
    links = [{"paper_url": page, "paper_arxiv_id": None, "repo_url": "https://github.com/g/bert"}]
    assert load(papers=json.dumps(papers), links=json.dumps(links)).stats.papers == 1
    assert graph.paper(BERT).repositories == ["https://github.com/g/bert"]


def test_parquet_gives_what_json_gives(archive, tmp_path):
    before = archive.leaderboard("Quiz1.1").items
    parquet.write_table(pa.Table.from_pylist([QA]), tmp_path / "tables.txt")
    assert archive.load(tmp_path / "tables.txt").sources[0].format == "pwc-parquet"
    assert archive.leaderboard("Quiz1.1").items == before


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_truncated_file_is_refused_and_changes_nothing(archive, load, pack):
    before = archive.stats()
    with pytest.raises(InvalidInputError, match="cut short"):
        load(methods=pack(json.dumps(METHODS * 50).encode())[:-20])
    assert archive.stats() == before


def test_a_metafile_finds_its_collection_in_another_file(graph, save):
    index = save(
        "zoo/model-index.yml", "Import:\n  - a/models.yml\n  - family.yml\n  - ../outside.yml\n"
    )
    save("zoo/family.yml", f"Collections:\n  - Name: Nets\n    Paper: {URL}1512.03385\n")
    save("outside.yml", "Models:\n  - Name: stray\n")
    result = "    Results:\n      Task: T\n      Dataset: D\n      Metrics: {Acc: 69.30}\n"
    save("zoo/a/models.yml", "Models:\n  - Name: net-1\n    In Collection: Nets\n" + result)
    assert graph.load(index).stats.methods == 1
    [row] = graph.leaderboard("D").items
    assert (row.raw, row.paper.id, row.origin.inferred) == ("69.30", "arxiv:1512.03385", True)


def test_yaml_aliases_cannot_blow_up(load):
    levels = "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(12))
    with pytest.raises(InvalidInputError, match="aliases"):
        load(bomb="Models:\n  - Name: a\nl0: &l0 [x]\n" + levels)


def test_a_cards_metrics_of_one_name_are_told_apart_by_their_types(graph, load):
    metrics = "[{type: bleu, name: Dev, value: 30}, {type: ter, name: Dev, value: 50}]"
    result = f"{{task: {{type: mt}}, dataset: {{name: News}}, metrics: {metrics}}}"
    load(card=f"---\nmodel-index:\n- name: lamp\n  results: [{result}]\n---\n")
    assert graph.leaderboard("News").benchmark.metrics == ["Dev bleu", "Dev ter"]


def test_spam_is_counted_and_no_real_method_is_taken_for_it(graph, save, data):
    spam = [
        {"name": "How do I get a refund from Tide Airlines?", "source_url": ""},
        {"name": "Lantern", "description": "Call ☎ +1→(888)→555→0100 now"},
        {"name": "Support 1-800-555-0100"},
    ]
    real = data / "paperswithcode" / "methods.json.gz"
    loaded = graph.load(save("methods.json", json.dumps(spam)), real, strict=False)
    assert numbers_in(loaded, "about-file") == [3]
