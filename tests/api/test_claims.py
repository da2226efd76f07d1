"""A table or a headline says only what was checked."""

import csv
import re
import shlex

import pytest
from fastapi.testclient import TestClient

from citewalk import InvalidInputError
from citewalk.api.http.server import create_app
from tests.support import cells

BOARD = """Model,Accuracy,Params,Extra data,Date,Code
Oak,90.5,300M,yes,2021-03,
Elm,88.0,20M,no,2021,https://example.org/elm
Ash,85.0 ± 0.4,,,,
"""


@pytest.fixture
def own(graph, save):
    def load(text, dataset="D"):
        graph.load(save(f"{dataset}.csv", text), task="T", dataset=dataset)

    return load


@pytest.mark.parametrize("where", ["bananas!=True", "bananas=1", "bananas<3"])
def test_a_filter_on_a_name_that_no_row_has_is_refused(graph, own, where):
    own(BOARD)
    for ask in (graph.leaderboard, graph.compare):
        with pytest.raises(InvalidInputError, match="Extra data"):
            ask("D", where=where)


@pytest.mark.parametrize(
    ("options", "shown", "claim"),
    [
        ("--where 'extra data!=True'", "Elm Ash", "marked extra data (keeping 1 row not stating"),
        ("--where 'Params!=7M'", "Oak Elm Ash", "of which none is marked Params = 7M"),
        ("--where Params=20M", "Elm", "(leaving out 1 row not stating it)"),
        ("--since 2021-02", "Oak Elm", "1 row with no date) (keeping 1 row dated too roughly"),
        ("--has-code", "Elm", "with a known link to code"),
        ("--has-code --include Oak", "Oak Elm", "outside these limits: Oak"),
        ("--limit 2", "Oak Elm", "2 of 3 rows"),
        ("--limit 1 --offset 1", "Elm", "Rows 2 to 2 of 3"),
    ],
)
@pytest.mark.parametrize("command", ["leaderboard", "compare"])
def test_a_caption_says_what_was_left_out(own, cli, command, options, shown, claim):
    own(BOARD)
    text = cli(command, "D", *shlex.split(options), "--format", "markdown").stdout
    assert [name for name in ("Oak", "Elm", "Ash") if f"| {name}" in text] == shown.split()
    assert claim in text


def test_a_cut_csv_says_so_and_a_deviation_stays(own, cli):
    own(BOARD)
    cut = csv.DictReader(
        cli("leaderboard", "D", "--limit", "2", "--format", "csv").stdout.split("\n")
    )
    assert [row["Position"] for row in cut] == ["1 of 3", "2 of 3"]
    assert "| 85.0 ± 0.4 |" in cli("leaderboard", "D", "--format", "markdown").stdout
    assert r"85.0 {\ensuremath{\pm}} 0.4" in cli("leaderboard", "D", "--format", "latex").stdout


def test_a_mean_is_printed_with_its_number_of_runs(own, cli):
    own("Model,Seed,F1\nA,1,0.812345\nA,2,0.832345\nB,1,0.7")
    text = cli("compare", "D", "--format", "markdown").stdout
    assert "**0.8223 ± 0.0141**" in text
    assert "A: mean ± sample standard deviation of 2 runs" in text


@pytest.mark.parametrize("rows", ["A,95,80\nB,90,85\nC,,70", "C,,70\nA,95,80\nB,90,85"])
def test_a_gap_does_not_cost_a_column_its_place(graph, own, rows):
    own(f"Model,Accuracy,F1\n{rows}")
    expected = [[95, 80], [90, 85], [None, 70]]
    assert [[value for value, _ in row] for row in cells(graph.leaderboard("D"))] == expected
    assert [item.values for item in graph.compare("D").items] == expected


@pytest.mark.parametrize(
    ("direction", "names"),
    [
        (
            "lower",
            "Time to accuracy; Steps until convergence; Hallucination rate; Toxicity; TTFT; "
            "Energy (kWh); Training time; Accuracy reduction; Negative ELBO; 1 - accuracy",
        ),
        (
            "higher",
            "Time saved; Survival time; Time to failure; Error-free rate; Non-toxic rate; "
            "Tokens/s; Toxicity detection F1; 1-shot accuracy; Negative F1; Score; HellaSwag",
        ),
        (
            "unknown",
            "Zork; Blip score; Zork time; Distance walked; Attack success rate; Accuracy gap; ZRE",
        ),
    ],
)
def test_a_direction_is_right_or_unknown(graph, load, direction, names):
    lines = (f"T,D,{name},{value},M{value}" for name in names.split("; ") for value in range(2, 8))
    load(mine="\n".join(["task,dataset,metric,value,method", *lines]))
    found = {metric.name: metric.direction for metric in graph.leaderboard("D").metrics}
    assert found == dict.fromkeys(names.split("; "), direction)


def test_nothing_is_best_until_its_direction_is_known(graph, own, cli):
    own("Model,Paper,Zork rate\nQuick,2001.00001,1.5\nSlow,2101.00001,9.5")
    assert [use.rank for use in graph.method("Slow").items] == [None]
    assert [paper.best_rank for paper in graph.origins("D").items] == [None, None]
    assert graph.lineage("D").records == []
    ticked = graph.leaderboard("D").items
    http = TestClient(create_app(graph))
    page = http.get("/benchmarks/t-on-d", params={"row": [row.id for row in ticked]}).text
    report = cli("leaderboard", "D", "--format", "html").stdout
    assert "No table was made" in page
    assert "Slow" in report
    assert not any(sign in page + report for sign in ("↑", "↓", "<b>9.5", "textbf"))

    refused = [
        cli(c, "D", "--format", f)
        for c in ("leaderboard", "compare")
        for f in ("latex", "markdown")
    ]
    assert {(result.exit_code, result.stdout) for result in refused} == {(2, "")}
    assert (
        cli(*shlex.split(refused[0].stderr.split("`")[1].replace("WAY", "lower"))[1:]).exit_code
        == 0
    )
    assert r"\textbf{1.5}" in cli("leaderboard", "D", "--format", "latex").stdout
    assert [record.method for record in graph.lineage("D").records] == ["Quick"]


def test_a_single_run_is_not_captioned_as_a_mean(own, cli):
    own("Model,Seed,F1\nOak,1,70.5\nOak,2,71.5", "D")
    own("Model,Seed,F1\nOak,1,95.5", "E")
    table = cli("compare", "t-on-d", "t-on-e", "--format", "markdown").stdout
    assert "of 2 runs; a score with no deviation is of one run." in table


def test_two_tables_can_share_a_bibliography(own, cli, tmp_path):
    for dataset, paper in (("D", "2001.00001"), ("E", "2101.00002"), ("E", "2201.00003")):
        own(f"Model,Paper,F1\nOak,{paper},70.5", dataset)
        cli("leaderboard", f"t-on-{dataset}", "-o", f"{dataset}.tex", "--bib", "refs.bib")
    eprints = re.findall(r"eprint = {(.*)}", (tmp_path / "refs.bib").read_text())
    assert eprints == ["2201.00003", "2001.00001"]
