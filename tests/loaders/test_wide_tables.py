"""Tables with a column for each metric, in every container."""

import json
import re
import shlex

import pytest
from openpyxl import Workbook

from citewalk import InvalidInputError
from tests.support import finding, numbers_in

BOARD = {"task": "Parsing", "dataset": "Tides"}
CLEAN = "Model,Shots,F1,Error\nLantern,5,81.5,2.25\nEmber,0,79,3.5\n"
EXPECTED = [
    ("Lantern", {"F1": 81.5, "Error": 2.25}, {"Shots": "5"}),
    ("Ember", {"F1": 79, "Error": 3.5}, {"Shots": "0"}),
]
LIBRARY = "@article{ade20, title={Lantern: A Light}, author={Ade, Ola}, eprint={2001.00001}}"


def rows(graph, board="Tides"):
    return [
        (item.method, {score.metric: score.value for score in item.scores}, item.config)
        for item in graph.leaderboard(board).items
    ]


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CLEAN),
        ("a.csv", CLEAN.replace(",", ";").replace(".", ",")),
        ("a.tsv", CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n")),
        ("a.csv", f"Our runs,,,\nExported,2024,,\n,,,\n{CLEAN}Total,,160,5\n"),
        ("a.csv", f"Runs of May, with notes\n\n{CLEAN}{CLEAN.splitlines()[0]}\n"),
        ("a.csv", ",Rank,Model,Shots,F1,F1 std,Error,stderr\n0,1,Lantern,5,81.5,0.31,2.25,0.12\n1,2,Ember,0,79,0.42,3.5,0.27"),
        ("a.csv", "id,Model,Shots,F1 / Error\nr1,Lantern,5,81.5 / 2.25\nr2,Ember,0,79/3.5"),
        ("a.tex", r"\begin{tabular}{lrrr} & & & \\ & Shots & F1 & Error \\ Model & & (higher is better) & \\ Lantern & 5 & 81.5 & 2.25 \\ Ember & 0 & 79 & 3.5 \end{tabular}"),
        ("a.csv", "Metric,Lantern,Ember\nShots,5,0\nF1,81.5,79\nError,2.25,3.5"),
        ("a.md", "| | Shots | F1 ↑ | Error (↓) |\n|-|-|-|-|\n| **Lantern** | 5 | <b>81.5</b> | 2.25<sup>1</sup> |\n| Ember | 0 | 79 | 3.5 |"),
        ("a.md", "Model | Shots | F1 | Error\n-|-|-|-\nLantern | 5 | 81.5 | 2.25\nEmber | 0 | 79 | 3.5"),
        ("a.tex", r"\newcommand{\ours}{Lantern}\begin{tabular}{lrrr}\toprule Model & Shots & F1 $\uparrow$ & Error \\\midrule \ours & 5 & \textbf{81.5}$_{\pm 0.2}$ & 2.25 \\ Ember & 0 & 79 & 3.5 \\\bottomrule\end{tabular}"),
    ],
)  # fmt: skip
def test_one_table_however_it_is_saved(graph, save, name, text):
    graph.load(save(name, text), **BOARD)
    assert rows(graph) == EXPECTED


def test_a_workbook_keeps_percentages_links_and_merged_cells(graph, tmp_path):
    lines = [["Our runs"], [], ["Model", "Test", None], [None, "F1", "EM"], ["Lantern", 0.815, 70], [None, 0.79, 60]]  # fmt: skip
    book = workbook(path := tmp_path / "runs.xlsx", Runs=lines, Old=[["Model", "F1"], ["X", 1]])
    sheet, book["Old"].sheet_state = book["Runs"], "hidden"
    for cells in ("A1:C1", "A3:A4", "B3:C3", "A5:A6"):
        sheet.merge_cells(cells)
    sheet["B5"].number_format = sheet["B6"].number_format = "0.0%"
    sheet["A5"].hyperlink = "https://arxiv.org/abs/2001.00001"
    book.save(path)
    graph.load(path, **BOARD)
    assert [scores for _, scores, _ in rows(graph)] == [
        {"Test F1": 81.5, "Test EM": 70},
        {"Test F1": 79, "Test EM": 60},
    ]
    assert {(i.method, i.paper.id) for i in graph.leaderboard("Tides").items} == {
        ("Lantern", "arxiv:2001.00001")
    }


def test_a_damaged_workbook_is_refused(graph, tmp_path):
    workbook(path := tmp_path / "runs.xlsx", Runs=[["Model", "F1"], ["X", 1]])
    path.write_bytes(
        path.read_bytes().replace(b"xl/worksheets/sheet1.xml", b"xl/worksheets/sheet1.xmL", 1)
    )
    with pytest.raises(InvalidInputError, match="damaged"):
        graph.load(path, **BOARD)


def test_sheets_name_boards_and_each_picked_one_is_a_source(graph, tmp_path):
    sheets = {name: [["Model", "F1"], ["X", n]] for n, name in enumerate(("en-de", "en-fr"), 1)}
    workbook(path := tmp_path / "runs.xlsx", **sheets)
    graph.load(path, task="T", dataset="WMT")
    assert {board.dataset for board in graph.benchmarks().items} == {"WMT (en-de)", "WMT (en-fr)"}
    with pytest.raises(InvalidInputError, match="--sheet en-de"):
        graph.load(path, benchmark="WMT (en-de)")
    graph.unload(path)
    graph.load(path, task="T", dataset="German", sheet="EN-DE")
    graph.load(path, task="T", sheet="2")
    assert {board.dataset for board in graph.benchmarks().items} == {"German", "en-fr"}
    assert graph.unload(path).stats.results == 0


def test_headings_name_the_boards_of_a_page(graph, save):
    grid = "| Model | F1 |\n|-|-|\n| [X](#x) | 1 |\n"
    page = f"## Tides\n### Leaderboard\n{grid}### Results for small models\n{grid}## Results on Reefs\n{grid}"
    item = '\n- <a name="x"></a> **[X]** Counting Waves at Night (**CVPR**) [[paper](https://example.org/x.pdf)]'
    graph.load(save("a.md", page + item), task="T")
    assert {b.dataset for b in graph.benchmarks().items} == {
        "Tides",
        "Tides (small models)",
        "Reefs",
    }
    assert graph.leaderboard("Reefs").items[0].paper.title == "Counting Waves at Night"


LATEX = r"""\begin{tabular}{lrrrr}
 & & \multicolumn{2}{c}{Tides} & Reefs \\
Method & Params & F1 & EM & F1 \\ \midrule
\multicolumn{5}{l}{\emph{Supervised}} \\
Lantern~\citep[p.~2]{ade20} & 25M & 81 & 70 & 60 \\
+ pruning \cite{lost} & 9M & 80 & -- & -- \\
\end{tabular}"""


def test_a_latex_table_gives_its_datasets_groups_and_citations(graph, save):
    save("refs.bib", LIBRARY)
    answer = graph.load(save("table.tex", LATEX), task="T")
    assert rows(graph) == [
        ("Lantern", {"F1": 81, "EM": 70, "Params": 25e6}, {"Group": "Supervised"}),
        ("Lantern + pruning", {"F1": 80, "Params": 9e6}, {"Group": "Supervised"}),
    ]
    [row] = graph.leaderboard("Reefs").items
    assert (row.value, row.paper.id) == (60, "arxiv:2001.00001")
    assert graph.bibliography(row.paper.id).items[0].key == "ade20"
    assert ".bbl" in finding(answer, "about-file")
    assert numbers_in(answer, "about-file") == [1]


@pytest.mark.parametrize(
    "text",
    [
        "Model,Paper,F1\nX,2001.00001,1",
        "Model,Where from,F1\nX,arXiv:2001.00001v2,1",
        "Model,Source,F1\nX,https://arxiv.org/pdf/2001.00001.pdf,1",
        "Model,F1\nX \\cite{ade20},1",
        "id,F1\n2001.00001,1",
    ],
)
def test_the_paper_is_found_in_any_column(graph, save, text):
    graph.load(save("a.csv", text), save("elsewhere/refs.bib", LIBRARY), **BOARD)
    [row] = graph.leaderboard("Tides").items
    assert (row.paper.id, [score.metric for score in row.scores]) == ("arxiv:2001.00001", ["F1"])


@pytest.mark.parametrize(
    "text",
    [
        "id,Model,F1\nr1,X,1",
        "id,accuracy\nr1,0.9",
        "Class,F1\ncat,1\ndog,2",
        "model,metric,value\nX,F1,1",
        f"{LATEX}\n{LATEX}",
    ],
)
def test_following_the_refusals_loads_the_table(cli, save, graph, text):
    words = ["load", save("a.tex" if "\\" in text else "a.csv", text)]
    assert cli(*words).exit_code == 2
    for _ in range(3):
        if (result := cli(*words)).exit_code:
            words = shlex.split(re.search(r"`citewalk (.*?)`", result.stderr)[1])
    assert result.exit_code == 0
    assert (graph.stats().results > 0, graph.stats().papers) == (True, 0)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("Step,run a - loss\n0,2.51\n1,1.93", {}, "log or chart by step"),
        (f"{CLEAN}\nModel,Shots,BLEU,WER\nX,1,2,3", {}, "line 5 seems to begin another table"),
        (CLEAN, {"metric": "BLEU"}, "no filled column is called “BLEU”"),
        (CLEAN, {"sheet": "Runs"}, "It is one table"),
        (CLEAN, {"benchmark": "Tides"}, "not both"),
        (LIBRARY, {}, "none is among these files"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(graph, save, text, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        graph.load(save("a.csv", text), **BOARD, **options)


def test_a_list_of_papers_with_numbers_stays_one(load):
    added = load(a="id,title,year,citations,similarity\nx:1,On Tides,2020,31,0.93").added
    assert (added.papers, added.results) == (1, 0)


def test_a_folders_tables_are_read_only_if_asked_for(graph, save):
    folder = save("runs/a.csv", CLEAN).parent
    save("runs/b.md", "| Model | F1 |\n|-|-|\n| Kiln | 1 |")
    save("runs/refs.bib", LIBRARY)
    answer = graph.load(folder)
    assert (answer.stats.results, "--task" in finding(answer, "passed-over")) == (0, True)
    assert graph.load(folder, **BOARD).stats.results == 3


def test_a_dry_run_says_how_it_reads_and_stores_nothing(cli, save, store):
    words = ["load", save("a.csv", CLEAN), "--task", "T", "--dataset", "D", "--dry-run"]
    said = " ".join(cli(*words).stdout.split())
    assert "Method Model Scores F1, Error Settings Shots First row Lantern: F1 81.5" in said
    chosen = cli(*words, "--metric", "f1=Macro F1", "--json").stdout
    assert json.loads(chosen)["layouts"][0]["columns"]["not read"] == ["Error"]
    assert "Macro F1 81.5" in chosen
    assert not store.exists()


def test_rows_go_on_a_loaded_board(graph, save):
    graph.load(save("a.csv", CLEAN), **BOARD)
    graph.load(save("b.csv", "Run,F1,Params\nKiln,90,3M"), benchmark="Tides")
    assert [method for method, _, _ in rows(graph)] == ["Kiln", "Lantern", "Ember"]


def test_ones_own_run_is_not_taken_for_a_paper_with_the_same_score(graph, load, save):
    load(board="task,dataset,metric,value,paper\nParsing,Tides,F1,81.5,2001.00001")
    graph.load(save("a.csv", "Model,F1\nMine,81.5"), **BOARD)
    assert [bool(item.method) != bool(item.paper) for item in graph.leaderboard("Tides").items] == [
        True
    ] * 2


def test_rows_keep_their_own_names(graph, save):
    latex = r"\begin{tabular}{lr}\hline Model & F1 \\ \small Base & 5 \\ \ours & 4 \\ w/o C & 3 \\ \ours{}-L & 2 \\ Average & 3.5 \end{tabular}"
    answer = graph.load(save("a.tex", latex), **BOARD)
    assert [method for method, _, _ in rows(graph)] == ["Base", "ours", "ours w/o C", "ours-L"]
    assert (r"\ours" in finding(answer, "about-file"), answer.sources[0].skipped) == (True, 1)


def test_a_sum_of_methods_is_reported_by_the_paper_of_the_last(graph, save):
    first, second = (f"https://arxiv.org/abs/2001.0000{n}" for n in (1, 2))
    graph.load(save("a.md", f"|Model|F1|\n|-|-|\n|[A]({first}) + [B]({second})|1|"), **BOARD)
    assert graph.leaderboard("Tides").items[0].paper.id == "arxiv:2001.00002"


def test_columns_that_are_datasets(graph, save):
    path = save("a.csv", "System,En-De,En-Fr,Params\nLantern,28.4,41.8,213M")
    with pytest.raises(InvalidInputError, match="If each column is a dataset"):
        graph.load(path, task="MT")
    graph.load(path, task="MT", metric="BLEU")
    assert rows(graph, "En-Fr") == [("Lantern", {"BLEU": 41.8, "Params": 213e6}, {})]
    graph.unload(path)
    for column, dataset in (("En-De", "Wrong"), ("En-De", "German"), ("En-Fr", "French")):
        graph.load(path, task="MT", dataset=dataset, metric=f"{column}=BLEU")
    assert {board.dataset for board in graph.benchmarks().items} == {"German", "French"}
