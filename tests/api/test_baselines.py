"""Choosing baselines, comparing boards, and the table and bibliography that come of it."""

import csv
import shutil
import subprocess

import pytest

from citewalk import AmbiguousError, InvalidInputError, NotFoundError
from citewalk.api.present.actions import words_of
from citewalk.graph.model.venues import usual_name
from tests.support import advice_of, cells, codes, finding, numbers_in, unavailable

A, B, C, D = (f"{year}01.00001" for year in (18, 19, 20, 21))
TIDES = f"""Model,Paper,F1,EM,Params (M),Data,Code
Lantern-L,{C},90.5,80,300,Web,
Lantern-S,{C},88.25,79,25,Web,
,{D},87,,,,
Ember,{B},85,81,9.5,,https://example.org/ember
Kiln,{A},70,60,29.9,,
"""
REEFS = f"""Model,Paper,WER,Number of params
Lantern-L,{C},3,0.3B
,{B},2,9.5M
,{D},4,
,{D},5,
"""
PAPERS = f"""id,title,year,authors,venue
{B},Ember & Ash: 100% {{Fire}} for $5,2019,Łukasz Żak; Ola Berg Jr.,NAACL 2019 6
{C},The β-Lantern <at> Night 🎉,2020,José Núñez,Journal of Lights
{D},Kindling: A Start,2021,,
"""


@pytest.fixture
def graph(graph, save):
    graph.load(save("papers.csv", PAPERS))
    for name, text in (("Tides", TIDES), ("Reefs", REEFS)):
        graph.load(save(f"{name}.csv", text), task="Parsing", dataset=name)
    mine = "Model,Dataset,F1,WER\n[Ours]_1,Tides,75,\n[Ours]_1,Reefs,,9"
    graph.load(save("mine.csv", mine), task="Parsing")
    return graph


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"where": "Parameters<30M"}, ["Lantern-S", "Ember", "Kiln"]),
        ({"where": "Params (M) <= 25"}, ["Lantern-S", "Ember"]),
        ({"where": ["F1>=85", "params<30"]}, ["Lantern-S", "Ember"]),
        ({"where": "Params=0.3B"}, ["Lantern-L"]),
        ({"where": ["Data!=web", "EM>0"]}, ["Ember", "Kiln"]),
        ({"until": "2019"}, ["Ember", "Kiln"]),
        ({"since": "2020-01-15"}, ["Lantern-L", "Lantern-S", "Kindling"]),
        ({"has_code": True}, ["Ember"]),
        ({"per_paper": 1, "limit": 3}, ["Lantern-L", "Kindling", "Ember"]),
        ({"until": "2019", "include": "mine.csv"}, ["Ember", "[Ours]_1", "Kiln"]),
        ({"limit": 1, "include": ["ours", A]}, ["Lantern-L", "[Ours]_1", "Kiln"]),
    ],
)
def test_filters(graph, options, labels):
    assert [item.label for item in graph.leaderboard("Tides", **options).items] == labels


def test_what_a_filter_could_not_judge_is_said(graph, save):
    assert numbers_in(graph.leaderboard("Tides", where="Params<1B"), "not-stated") == [2]
    assert numbers_in(graph.leaderboard("Tides", since="2018"), "not-stated") == [1]
    assert "Params (M)=9.5" in finding(graph.leaderboard("Tides", where="Params<1M"), "no-match")
    graph.load(
        save("t.csv", "model,top1,param_count\nA,80,305.08\nB,70,22.05"), task="T", dataset="N"
    )
    bare = graph.leaderboard("T on N", where="Parameters<30M")
    assert ([item.method for item in bare.items], "scale-assumed" in codes(bare)) == (["B"], True)
    assert codes(graph.leaderboard("T on N", has_code=True)).count("no-code") == 1


@pytest.mark.parametrize(
    "options", [{"where": "Params<small"}, {"since": "May"}, {"since": "2021", "until": "2020"}]
)
def test_a_bad_filter_is_refused(graph, options):
    with pytest.raises(InvalidInputError):
        graph.leaderboard("Tides", **options)


def test_metrics_stand_side_by_side(graph):
    board = graph.leaderboard("Tides", metric=["EM", "F1"], where="Params<30M")
    assert [column.metric for column in board.columns] == ["EM", "F1", "Params (M)"]
    assert board.items[0].method == "Ember"
    assert [value for value, _ in cells(board)[0]] == [81, 85, 9.5e6]


def test_compare_matches_rows_by_name_and_nameless_ones_by_paper(graph):
    answer = graph.compare("Tides", "Reefs")
    assert [(c.metric, c.direction) for c in answer.columns] == [("F1", "higher"), ("WER", "lower")]
    assert [(item.label, item.values, item.inferred) for item in answer.items] == [
        ("Lantern-L", [90.5, 3], False),
        ("Ember", [85, 2], True),
        ("Kindling", [87, 4], True),
        ("Lantern-S", [88.25, None], False),
        ("[Ours]_1", [75, 9], False),
        ("Kiln", [70, None], False),
    ]
    assert graph.compare("Tides", "Reefs", inferred=False).total == 9
    apart = graph.compare("Tides", "Reefs", inferred=False, limit=2)
    assert [item.values for item in apart.items] == [[90.5, 3], [None, 2]]


def test_compare_takes_the_methods_that_are_named(graph):
    answer = graph.compare("Tides", "Reefs", method=["lantern", "mine.csv"], metric="EM")
    assert [(item.method, item.values) for item in answer.items] == [
        ("Lantern-L", [80, 3]),
        ("Lantern-S", [79, None]),
        ("[Ours]_1", [None, 9]),
    ]
    with pytest.raises(NotFoundError) as error:
        graph.compare("Tides", method="Lanturn")
    assert error.value.candidates[0].id == "Lantern-L"


def test_compare_keeps_settings_apart(graph, save):
    runs = "Model,Dataset,Shots,F1\nM,X,0,1\nM,X,5,2\nM,Y,0,3\nM,Y,5,4"
    graph.load(save("shots.csv", runs), task="T")
    found = [(item.config, item.values) for item in graph.compare("T on X", "T on Y").items]
    assert found == [({"Shots": "5"}, [2, 4]), ({"Shots": "0"}, [1, 3])]


def test_entries_have_usual_keys_and_types_or_the_users_own(graph, save):
    answer = graph.bibliography(A, B, C, D)
    assert [(entry.key, entry.type, entry.venue) for entry in answer.items] == [
        (f"arxiv{A}", "article", f"arXiv preprint arXiv:{A}"),
        ("zak2019ember", "inproceedings", usual_name("NAACL")),
        ("nunez2020lantern", "article", "Journal of Lights"),
        ("kindling2021start", "article", f"arXiv preprint arXiv:{D}"),
    ]
    action = advice_of(answer, "entries-bare").action
    assert action.arguments == {"papers": [f"arxiv:{A}", f"arxiv:{D}"], "details": True}
    graph.load(save("mine.bib", f"@misc{{Zak2019Ember, eprint={{{C}}}}}"))
    assert [e.key for e in graph.bibliography(B, C).items] == ["zak2019ember-2", "Zak2019Ember"]


def test_the_tables_compile_with_their_bibliographies(graph, cli, tmp_path):
    if not shutil.which("pdflatex"):
        unavailable("there is no pdflatex on the PATH")
    commands = {
        "a": "compare Tides Reefs",
        "b": "leaderboard Tides --metric F1 --metric EM --where Params<30M",
        "c": "origins Tides",
    }
    for name, command in commands.items():
        assert cli(*command.split(), "-o", f"{name}.tex", "--bib", f"{name}.bib").exit_code == 0
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{a}\input{b}\input{c}"
        r"\bibliographystyle{plain}\bibliography{a}\end{document}"
    )
    latex = "pdflatex -interaction=nonstopmode -halt-on-error paper"
    for command in (latex, "bibtex paper", latex, latex):
        done = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout
    assert [word for word in ("undefined", "Overfull") if word in done.stdout] == []
    written = (tmp_path / "b.tex").read_text()
    assert r"Lantern-S~\cite{nunez2020lantern} & \textbf{88.25} & 79 & 25\phantom{.0} \\" in written
    assert (tmp_path / "b.bib").read_text().count("\n@") == 3


def test_markdown_and_csv_hold_the_same_and_the_csv_loads_again(graph, cli, tmp_path):
    markdown = cli("compare", "Tides", "Reefs", "--format", "markdown").stdout
    assert f"| [Lantern-L](https://arxiv.org/abs/{C}) | **90.5** | 3 |" in markdown
    cli("compare", "Tides", "Reefs", "-o", "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    assert (first["Reefs (WER)"], first["Citation key"]) == ("3", "nunez2020lantern")
    graph.load(tmp_path / "table.csv", task="Again")
    assert graph.leaderboard("Again on Reefs").items[0].paper.id == f"arxiv:{B}"


@pytest.mark.parametrize("name", ["t.tex", "t.md", "t.bib"])
def test_a_file_is_written_again_until_the_user_changes_it(graph, cli, tmp_path, name):
    words = ["leaderboard", "Tides", "--bib" if name == "t.bib" else "-o", name]
    assert [cli(*words).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / name).write_text(edited := (tmp_path / name).read_text() + "mine\n")
    assert (cli(*words).exit_code, (tmp_path / name).read_text()) == (2, edited)
    assert cli(*words, "--force").exit_code == 0


def test_any_list_of_papers_has_a_bibliography(graph, load, cli, tmp_path):
    load(citations=f"citing,cited\n{C},{B}\n{D},{B}")
    result = cli("citers", B, "--bib", "citers.bib")
    assert "Kindling" in result.stdout
    assert "kindling2021start" in result.stderr
    assert (tmp_path / "citers.bib").read_text().count("\n@") == 2


@pytest.mark.parametrize(
    ("task", "typed", "meant"),
    [
        ("Translation", "WMT14 En-De", "WMT2014 English-German"),
        ("MT", "WMT'14 de→en", "WMT2014 German-English"),
        ("QA", "SQuAD v1.1", "SQuAD1.1"),
        ("Question Answering", "SQuADv2", "SQuAD2.0"),
    ],
)
def test_a_lone_row_is_no_first_and_is_offered_the_board_it_means(
    graph, load, save, cli, task, typed, meant
):
    boards = [
        f"Machine Translation,WMT2014 {pair}" for pair in ("English-German", "German-English")
    ]
    boards += [f"Question Answering,SQuAD{version}" for version in ("1.1", "1.1 dev", "2.0")]
    load(
        big="task,dataset,metric,value\n"
        + "".join(f"{b},F1,{n}\n" for b in boards for n in range(10, 20))
    )
    with pytest.raises(NotFoundError) as error:
        graph.leaderboard(typed)
    assert f"on {meant} (" in error.value.candidates[0].name

    [offer] = graph.load(save("m.csv", "Model,F1\nSolo,1"), task=task, dataset=typed).advice
    alone = graph.leaderboard(typed)
    assert {"only-result", "same-board"} <= set(codes(alone))
    assert "only result" in cli("method", "Solo").stdout
    assert "textbf" not in cli("leaderboard", typed, "--format", "latex").stdout
    assert cli(*words_of(offer.action)).exit_code == 0
    assert graph.leaderboard(meant).items[-1].rank == 11


@pytest.mark.parametrize(
    ("task", "dataset", "columns"),
    [
        ("Counting", "Crowds A", "MAE,MSE"),
        ("Counting", "Crowds A", "MSE,Note"),
        ("Counting", "Crowds Part B", "MAE,Note"),
        ("Parsing", "Crowds A", "MAE,Note"),
        ("Counting", "V-Crowds A", "MAE,Note"),
    ],
)
def test_no_command_is_offered_that_would_join_two_things(
    graph, load, save, task, dataset, columns
):
    load(big="task,dataset,metric,value\nCounting,Crowds A,MAE,60")
    answer = graph.load(save("m.csv", f"Model,{columns}\nSolo,1,2"), task=task, dataset=dataset)
    assert [advice.code for advice in answer.advice if advice.action] == []


def test_named_rows_with_another_metric_are_pointed_out(graph, save):
    graph.load(save("runs.csv", "Model,Seed,F1 (dev)\nNew,0,95\nNew,1,96"), benchmark="Tides")
    [advice] = [a for a in graph.compare("Tides", include="runs.csv").advice if a.action]
    assert advice.code == "not-scored"
    graph.same(**advice.action.arguments)
    assert [(i.values, i.config) for i in graph.compare("Tides", method="New").items] == [
        ([95.5], {})
    ]


def test_rows_and_columns_are_renamed_and_scores_rounded(graph, cli):
    labels = ["--label=Lantern-S=Small & $", f"--label=arxiv:{D}=Kindling", "--label=F1=F"]
    lines = cli("leaderboard", "Tides", *labels, "--digits=1", "--format=latex").stdout.split("\n")
    assert r"Method & F $\uparrow$ \\" in lines
    assert r"Small \& \$~\cite{nunez2020lantern} & 88.3 \\" in lines
    refused = cli("leaderboard", "Tides", "--label=Lanturn=L", "--format=latex")
    assert (refused.exit_code, "Lantern-L" in refused.stderr) == (3, True)
    assert cli("leaderboard", "Tides", "--label=Lantern-L").exit_code == 2


@pytest.mark.parametrize("command", ["leaderboard Tides", "compare Tides Reefs"])
def test_the_users_rows_come_last_below_a_line(graph, cli, save, command):
    graph.load(save("best.csv", "Model,Dataset,F1\nWick,Tides,99"), task="Parsing")
    latex = cli(*command.split(), "--format=latex").stdout
    _, others, own = latex.split(r"\midrule")
    assert "Wick (ours)" in own
    assert ("[Ours]" in own, "Kiln" in others) == (True, True)


def test_means_and_deviations_are_aligned(graph, cli, save):
    text = "Model,F1\nA,81.25 ± 0.3\nB,79.1 ± 0.45\nC,70"
    graph.load(save("runs.csv", text), task="Parsing", dataset="Runs")
    lines = cli("leaderboard", "Runs", "--format=latex").stdout.split("\n")
    assert r"B & 79.1\phantom{0} {\ensuremath{\pm}} 0.45 \\" in lines
    assert r"C & 70\phantom{.00}\phantom{ {\ensuremath{\pm}} 0.00} \\" in lines


@pytest.mark.parametrize("command", ["leaderboard", "compare"])
def test_the_users_model_does_not_cite_its_namesake(graph, cli, save, command):
    graph.load(save("own.csv", "Model,F1\nKindling-S,99"), benchmark="Tides")
    assert graph.leaderboard("Tides").items[0].origin.inferred
    assert "\nKindling-S (ours) &" in cli(command, "Tides", "--format=latex").stdout


def test_a_dataset_of_several_tasks_is_taken_for_that_of_the_other_boards(graph, save):
    graph.load(save("other.csv", "Model,F1\nKiln,5"), task="Tagging", dataset="Reefs")
    boards = [taken.id for taken in graph.compare("Reefs", "Tides").taken_for]
    assert boards == ["parsing-on-reefs", "parsing-on-tides"]
    with pytest.raises(AmbiguousError):
        graph.compare("Reefs")
