"""Tables of results as they stand in READMEs, model reports, logs and the exports of runs."""

import json
import re
import shlex

import pytest

from citewalk import InvalidInputError
from citewalk.graph.model.records import PaperRecord, ResultRecord
from citewalk.loaders.discovery import read_sources
from citewalk.loaders.input.options import Options, TableOptions

BOARD = {"task": "Parsing", "dataset": "Tides"}
FIRST, SECOND = (f"https://arxiv.org/abs/2001.0000{n}" for n in (1, 2))


def markdown(text):
    """Make a Markdown table of lines such as "Model|F1", adding the row of dashes."""
    header, *rows = text.strip("\n").split("\n")
    return "".join(f"|{row}|\n" for row in (header, "|".join("-" * (header.count("|") + 1)), *rows))


@pytest.fixture
def read(save):
    def read(text, name="a.md", kind=ResultRecord, **options):
        [source] = read_sources(save(name, text), Options(table=TableOptions(**options)))
        return [record for record in source.records if isinstance(record, kind)]

    return read


def scores(results):
    return {(r.method, r.dataset, s.name): s.raw for r in results for s in r.scores}


@pytest.mark.parametrize("heading", ["Paper / Source", "Source", "Reference", "Paper & code"])
def test_a_links_text_is_the_papers_title(read, heading):
    page = markdown(f"Model|F1|{heading}\nKiln|81.5|[*Counting Waves* at SemEval 2017]({FIRST})\nEmber|79|[Ade and Berg, 2020]({SECOND})")  # fmt: skip
    assert [(r.paper, r.config) for r in read(page, **BOARD)] == [("arxiv:2001.00001", {}), ("arxiv:2001.00002", {})]  # fmt: skip
    assert [p.title for p in read(page, kind=PaperRecord, **BOARD)] == ["Counting Waves at SemEval 2017"]  # fmt: skip


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Kiln ***ensemble***", "Kiln ensemble"),
        ("_**Kiln**_ `v2`", "Kiln v2"),
        ("**Kiln *large***", "Kiln large"),
        ("**Kiln***", "Kiln*"),
        ("Kiln* + Ember*", "Kiln* + Ember*"),
        ("Kiln**50**", "Kiln50"),
        ("kiln_base_v2", "kiln_base_v2"),
        ('<ins><font color="red">Kiln</font></ins><br>(ours)', "Kiln (ours)"),
        ("U<sup>2</sup>-Kiln<sup>3</sup>", "U2-Kiln"),
        ("Kiln ![new](new.png)", "Kiln"),
    ],
)
def test_markup_is_no_part_of_a_name(read, written, name):
    assert [r.method for r in read(markdown(f"Model|F1\n{written}|81.5"), **BOARD)] == [name]


@pytest.mark.parametrize(
    "table",
    [
        f"Method|F1|Reported by\n[Kiln]({FIRST})|81.5|[here]({SECOND})",
        f"Source|Method|F1\n[here]({SECOND})|[Kiln]({FIRST})|81.5",
        f"Method|F1|Paper\n[Kiln]({FIRST})|81.5|2001.00002",
        f"Method|Paper|F1|Results from\nKiln|[pdf]({FIRST})|81.5|[here]({SECOND})",
        f"Method|Metric|Value|Paper\n[Kiln]({FIRST})|F1|81.5|[here]({SECOND})",
    ],
)
def test_a_methods_link_is_its_origin_beside_a_reporting_paper(read, table):
    [row] = read(markdown(table), **BOARD)
    assert (row.method, row.origin, row.paper) == ("Kiln", "arxiv:2001.00001", "arxiv:2001.00002")


def test_a_backbones_paper_reports_nothing(read):
    page = markdown(f"Method|Backbone|F1\nKiln|[Wide]({FIRST})|81.5\n[Ember]({SECOND})|[Wide]({FIRST})|79")  # fmt: skip
    assert [(r.paper, r.origin) for r in read(page, **BOARD)] == [(None, None), ("arxiv:2001.00002", None)]  # fmt: skip


def test_a_long_tables_links_give_titles(read):
    page = markdown(f"Method|Metric|Value|Paper\nKiln|F1|81.5|[Counting Waves at Night]({FIRST})")
    assert [p.title for p in read(page, kind=PaperRecord, **BOARD)] == ["Counting Waves at Night"]


ACROSS = {
    ("Kiln-7B", "Tides", "EM"): "61.5", ("Ember 2", "Tides", "EM"): "70.25",
    ("Kiln-7B", "Reefs", "F1"): "40.1", ("Ember 2", "Reefs", "F1"): "38.0",
}  # fmt: skip


@pytest.mark.parametrize(
    "table",
    [
        "|Benchmark (Metric)|Kiln-7B|Ember 2\n|Architecture|Dense|MoE\n|# Total Params|7B|90B\nSea|Tides (EM)|61.5|**70.25**\n|Reefs (3-shot F1)|40.1|38.0",
        "Category|Benchmark|# Shots|Metric|Kiln-7B|Ember 2\nSea|Tides||EM|61.5|70.25\n|Reefs|3|F1|40.1|38.0\n|Average|||50.8|54.1",
        f"Benchmark|Metric|Kiln-7B|Ember 2|Δ\n[Tides]({FIRST})|EM|61.5|70.25|8.75\nReefs|3-shot, F1|40.1|38.0|-2.1",
        "Datasets|Kiln-7B|Ember 2\n***Sea***||\nTides (EM)|61.5|70.25\nReefs (F1, 3-shot)|40.1|38.0",
        "Task|Kiln-7B|Ember 2\nTides EM|61.5|70.25\nReefs 3-shot F1|40.1|38.0",
    ],
)
def test_models_across_the_top_and_benchmarks_down_the_side(read, table):
    found = read(markdown(table), task="T")
    assert scores(found) == ACROSS
    assert {(r.dataset, r.config.get("shots"), r.paper) for r in found} == {("Tides", None, None), ("Reefs", "3", None)}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Model,Kiln-7B,Ember\nMMLU,61.5,70.2\nGSM8K,40.1,38.5", {}, ("Ember", "GSM8K", "Score")),
        ("Dataset,KLN,EMB\nTides,61.5,70.2\nReefs,40.1,38.5", {"metrics": ("BLEU",)}, ("EMB", "Reefs", "BLEU")),
        ("Dataset,Split,Base,Ours\nTides,dev,61.5,70.2\n,test,40.1,38.5", {}, ("Ours", "Tides (test)", "Score")),
        ("Benchmark,Kiln,Kiln\n,7B,70B\nTides,61.5,70.2\nReefs,40.1,38.5", {}, ("Kiln 70B", "Reefs", "Score")),
        ("Model,Kiln,Ember\nF1,61.5,70.2\nRecall,40.1,38.5", {"dataset": "D"}, ("Ember", "D", "Recall")),
        ("Dataset,Cora,PubMed\nGCN,61.5,70.2\nGAT,40.1,38.5", {"metrics": ("F1",), "method_column": "1"}, ("GAT", "PubMed", "F1")),
        ("Dataset,Model,Kiln-1 F1,CSI\nTides,A,61.5,70.2\nReefs,B,40.1,38.5", {}, ("B", "Reefs", "CSI")),
        ("Model,Metric,Mean\nA,F1,61.5\nA,EM,38.5", {"dataset": "D"}, ("A", "D", "EM")),
    ],
)  # fmt: skip
def test_which_way_round_a_table_is(read, text, options, expected):
    assert scores(read(text, "a.csv", task="T", **options))[expected] == "38.5"


def test_a_table_in_html(read):
    page = f"""## Results
<table>
  <tr><th rowspan="2">Benchmark<th rowspan="2">Metric<th>Kiln-7B<th><a href="{FIRST}">Ember 2</a>

  <tr><td colspan="2"></td></tr>
      <tr><td>Tides</td><td>EM</td><td>61.5</td><td><b>70.25</b><sup>1</sup></td></tr>
  <tr><td>Reefs</td><td>F1</td><td>40.1</td><td>38.0</td></tr>
</table>"""
    found = read(page, task="T")
    assert scores(found) == ACROSS
    assert {r.method: r.paper for r in found} == {"Kiln-7B": None, "Ember 2": "arxiv:2001.00001"}
    with pytest.raises(InvalidInputError, match="never closed"):
        read(page[:-30], task="T")


def test_markup_that_was_copied_into_a_csv_or_a_cell(read):
    assert read("Model,F1\n**Kiln**,81.5", "a.csv", **BOARD)[0].method == "Kiln"
    [row] = read(markdown(f'Model|F1\n<a href="{FIRST}">Kiln</a>|81.5'), **BOARD)
    assert (row.method, row.paper) == ("Kiln", "arxiv:2001.00001")


def test_columns_that_could_be_methods_or_metrics_are_not_guessed(read):
    with pytest.raises(InvalidInputError, match="--metric") as refusal:
        read("Dataset,CSI,HSS\nTides,61.5,70.2\nReefs,40.1,38.5", "a.csv", task="T")
    assert "--method-column" not in str(refusal.value)


def test_a_benchmark_that_stands_twice_is_told_apart_by_its_group(read):
    table = "Benchmark|Kiln-7B|Ember\nThinking||\nTides|61.5|70.2\nPlain||\nTides|40.1|38.5"
    found = [r for r in read(markdown(table), task="T") if r.method == "Ember"]
    assert [(r.config, r.scores[0].name) for r in found] == [({"Group": "Thinking"}, "Score"), ({"Group": "Plain"}, "Score")]  # fmt: skip


TABLE = markdown("Model|F1\nKiln|81.5")


@pytest.mark.parametrize(
    ("page", "datasets"),
    [
        (f"# All\n## Words\n### Tides\n{TABLE}### Reefs\n{TABLE}## Letters\n### Tides\n{TABLE}", ["Tides (Words)", "Reefs", "Tides (Letters)"]),
        (f"# Words\n## Tides\n### Results\n{TABLE}# Letters\n## Tides\n### Results\n{TABLE}", ["Tides (Words)", "Tides (Letters)"]),
        (f"## Tides\n**Dev:**\n\n{TABLE}\n**Test:**\n\n{TABLE}", ["Tides (Dev)", "Tides (Test)"]),
        (f"## Tides\n{TABLE}\n{TABLE}", ["Tides", "Tides (table 2)"]),
        (f"## Tides\n{TABLE}\n{TABLE.replace('F1', 'EM')}", ["Tides", "Tides"]),
    ],
)  # fmt: skip
def test_two_tables_of_one_name_are_not_ranked_together(read, page, datasets):
    assert [r.dataset for r in read(page, task="T")] == datasets
    if len(set(datasets)) > 1:
        assert len(read(page, task="T", dataset="D", sheet=datasets[-1])) == 1


PRINTED = """hf (pretrained=lab/kiln,dtype=auto), gen_kwargs: (None), limit: None, num_fewshot: None
|  Tasks  |Version|   Filter   |n-shot|  Metric   |   |Value |   |Stderr|
|---------|------:|------------|-----:|-----------|---|-----:|---|-----:|
|sea      |    N/A|            |      |           |   |      |   |      |
| - tides |      1|none        |     0|acc        |↑  |0.5120|±  |0.0100|
|         |       |none        |     0|perplexity |↓  |3.2500|±  |   N/A|
|sums     |      3|strict-match|     5|exact_match|↑  |0.2500|±  |0.0200|

hf-causal (pretrained=/home/ola/runs/ember/step-9), limit: 50, num_fewshot: 2, batch_size: 1
|Task |Version|Metric|Value |   |Stderr|
|-----|------:|------|-----:|---|-----:|
|tides|      0|acc   |0.4000|±  |0.0100|
"""


@pytest.mark.parametrize("text", [PRINTED, f"# Results\n```\n{PRINTED}```\n", re.sub("(?m)^", "0: ", PRINTED)])  # fmt: skip
def test_a_harnesss_printed_tables(read, text):
    found = read(text)
    assert scores(found) == {
        ("lab/kiln", "tides", "acc"): "0.5120",
        ("lab/kiln", "tides", "perplexity"): "3.2500",
        ("lab/kiln", "sums", "exact_match (strict-match)"): "0.2500",
        ("ember/step-9", "tides (limit 50)", "acc"): "0.4000",
    }
    assert [r.config for r in found] == [{"shots": 0}, {"shots": 5}, {"shots": 2, "limit": "50"}]
    assert [score.direction for score in found[0].scores] == ["higher", "lower"]


def test_printed_tables_that_name_no_model(read):
    table = PRINTED.partition("batch_size: 1\n")[2]
    assert [r.method for r in read(f"{table}\n{table}", "kiln.txt")] == ["kiln"]
    with pytest.raises(InvalidInputError, match="pretrained=NAME"):
        read(f"{table}\n{table.replace('0.4', '0.6')}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Model,Accuracy,std\nKiln,84.5,0.9", {"Accuracy": "84.5 ± 0.9"}),
        ("Model,F1,SD,EM,SD\nKiln,84.5,0.9,70.1,(1.2)", {"F1": "84.5 ± 0.9", "EM": "70.1 ± 1.2"}),
        ("Model,F1,±,EM\nKiln,84.5,0.9,70.1", {"F1": "84.5 ± 0.9", "EM": "70.1"}),
        ("Model,acc_mean,f1_mean,f1_std,acc_std\nKiln,84.5,70.1,1.2,0.9", {"acc": "84.5 ± 0.9", "f1": "70.1 ± 1.2"}),
        ("Model,Std. Dev. (F1),F1\nKiln,0.9,84.5", {"F1": "84.5 ± 0.9"}),
        ("Model,Mean IoU,std\nKiln,84.5,0.9", {"Mean IoU": "84.5 ± 0.9"}),
        ("Model,F1,F1,EM,EM\n,mean,std,mean,std\nKiln,84.5,0.9,70.1,1.2", {"F1": "84.5 ± 0.9", "EM": "70.1 ± 1.2"}),
        ("Model;F1;F1 stdev\nKiln;84,5;0,9", {"F1": "84,5 ± 0,9"}),
        ("Model,F1,noise std,stderr\nKiln,84.5,0.9,0.1", {"F1": "84.5"}),
        ("Metric,Kiln\nF1,84.5\nF1 std,0.9", {"F1": "84.5 ± 0.9"}),
        ("model,metric,value,std\nKiln,F1,84.5,0.9", {"F1": "84.5 ± 0.9"}),
        ("model,metric,score,±\nKiln,F1,84.5,", {"F1": "84.5"}),
        ("model,metric,mean,std\nKiln,F1,84.5,0.9", {"F1": "84.5 ± 0.9"}),
    ],
)  # fmt: skip
def test_a_column_of_deviations_is_part_of_its_score(read, text, expected):
    [row] = read(text, "a.csv", **BOARD)
    assert {score.name: score.raw for score in row.scores} == expected
    assert row.scores[0].value == 84.5


@pytest.mark.parametrize("name", ["seed", "Run", "fold", "random_state", "trial", "shots"])
@pytest.mark.parametrize("table", ["Model,{},CSI\nKiln,1,84.5\nKiln,2,83.1", "model,{},metric,value\nKiln,1,CSI,84.5\nKiln,2,CSI,83.1"])  # fmt: skip
def test_a_seed_is_a_setting(read, name, table):
    found = read(table.format(name), "a.csv", **BOARD)
    assert [(r.config, len(r.scores)) for r in found] == [({name: "1"}, 1), ({name: "2"}, 1)]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/home/ola/kiln-7b", "kiln-7b"),
        ("/mnt/nfs/users/ola/runs/slow/checkpoint-500/", "slow/checkpoint-500"),
        ("/scratch/ola/out/slow/seed_1/final/model.pt", "slow/seed_1/final/model.pt"),
        (r"C:\Users\Ola Ade\models\slow\best", "slow/best"),
        (r"\\server\share\slow\best", "slow/best"),
        ("~/.cache/huggingface/hub/models--lab--kiln/snapshots/abc", "lab/kiln"),
        ("lab/kiln", "lab/kiln"),
    ],
)
def test_a_checkpoints_path_gives_a_short_name(read, path, name):
    run = {"results": {"tides": {"acc": 0.5}}, "versions": {}, "model_name": path}
    task = {"task_name": "Reefs", "scores": {"test": [{"main_score": 0.5}]}}
    found = read(json.dumps(run), "results.json")
    found += read(f"Model,F1\n{path},81.5", "a.csv", **BOARD)
    found += read(f"model_name_or_path,F1\n{path},81.5", "a.csv", **BOARD)
    found += read(f"model,metric,value\n{path},F1,81.5", "a.csv", **BOARD)
    if "\\" not in path:
        found += read(json.dumps(task), f"{path.replace('/', '__')}/1/Reefs.json")
    assert {row.method for row in found} == {name}


def test_checkpoints_whose_paths_end_alike_stay_apart(read):
    table = "Model,F1\n/srv/may/slow/best,81.5\n/srv/june/slow/best,80.5"
    may, june = read(table, "a.csv", **BOARD)
    assert (may.method, may.config) != (june.method, june.config)


@pytest.mark.parametrize(
    ("folder", "model", "revision"),
    [
        ("lab__kiln/2", "lab/kiln", "2"),
        ("lab__kiln/2024-01-15-preview", "lab/kiln", "2024-01-15-preview"),
        ("kiln/1_0", "kiln", "1_0"),
        ("results/lab__kiln", "lab/kiln", None),
        (f"lab__kiln/{'ab' * 20}", "lab/kiln", "abababab"),
    ],
)
def test_mteb_revisions_are_settings(read, folder, model, revision):
    task = {"task_name": "Reefs", "dataset_revision": "cd" * 20, "scores": {"test": [{"main_score": 0.5}]}}  # fmt: skip
    [row] = read(json.dumps(task), f"{folder}/Reefs.json")
    assert (row.method, row.config.get("revision"), row.config["dataset revision"]) == (model, revision, "cdcdcdcd")  # fmt: skip


@pytest.mark.parametrize("header", ["Tides,Reefs,Sand Bars", "tides_acc,reefs_acc,sand bars_acc"])
def test_columns_of_datasets_do_not_become_the_metrics_of_one(cli, graph, load, save, header):
    load(board="task,dataset,metric,value,method\nParsing,Tides,Accuracy,50,Old\nParsing,Reefs,Accuracy,60,Old")  # fmt: skip
    path = save("wide.csv", f"Model,{header}\nKiln,84.5,73.3,80.4\nEmber,82.9,71.8,79.1")
    refused = cli("load", path, "--benchmark", "Tides")
    assert refused.exit_code == 2
    for command in re.findall(r"`citewalk (.*?)`", " ".join(refused.stderr.split())):
        assert cli(*shlex.split(command)).exit_code == 0
    boards = [graph.leaderboard(name).items for name in ("Tides", "Reefs", "Sand Bars")]
    assert [[row.value for row in rows] for rows in boards] == [[84.5, 82.9, 50], [73.3, 71.8, 60], [80.4, 79.1]]  # fmt: skip


def test_columns_that_are_a_boards_own_metrics_go_on_it(graph, load, save):
    load(board="task,dataset,metric,value,method\nParsing,Tides,Ebb,50,Old")
    graph.load(save("wide.csv", "Model,Ebb,Flow\nKiln,84.5,73.3"), benchmark="Tides")
    assert [score.value for score in graph.leaderboard("Tides").items[0].scores] == [84.5, 73.3]


@pytest.mark.parametrize(
    "more",
    [
        "|Ember|large|79.5|\n",
        "\n|Ember|79.5|\n",
        "\n|Model|F1|EM|\n|-|-|\n|Ember|79.5|70.5|\n",
    ],
)
def test_rows_that_markdown_loses_are_reported(graph, save, more):
    path = save("a.md", TABLE + more)
    assert (graph.load(path, **BOARD).sources[0].skipped, graph.stats().results) == (1, 1)
    with pytest.raises(InvalidInputError, match="--strict"):
        graph.load(path, strict=True, **BOARD)


def test_a_very_long_header_is_still_the_header(read):
    names = [f"option {'x' * 40} {n}" for n in range(300)]
    rows = [["Model", "F1", *names], ["Kiln", "81.5", *"a" * 300], ["Ember", "79.5", *"a" * 300]]
    found = read("\n".join(map(",".join, rows)), "a.csv", **BOARD)
    assert [row.method for row in found] == ["Kiln", "Ember"]


@pytest.mark.parametrize(
    "page",
    [
        markdown("Model" + "|F1" * 5_000 + "\nKiln" + "|1.5" * 5_000),
        "Model" + ",F1" * 1_001 + "\nKiln" + ",1.5" * 1_001,
        markdown("Model" + "|F1" * 300 + "\nKiln|1.5" * 300),
        f"{TABLE}\n" * 201,
    ],
    ids=["columns", "scores", "short rows", "tables"],
)
def test_a_page_beyond_the_limits_is_refused(read, page):
    with pytest.raises(InvalidInputError, match=r"at most|over|more than"):
        read(page, **BOARD)


@pytest.mark.parametrize(
    "last", ["Improvement|0.12", "Δ vs. Kiln|-0.6", "Gain|+5.0%", "<!-- x|0.9 -->"]
)
def test_differences_and_comments_are_no_methods(read, last):
    text = (
        markdown(f"Model|Error\nKiln|2.0\nGAIN|1.4\n{last}")
        + "\n<!--\n"
        + markdown("Model|Error\nOld|0.1")
        + "-->"
    )
    assert [row.method for row in read(text, **BOARD)] == ["Kiln", "GAIN"]
