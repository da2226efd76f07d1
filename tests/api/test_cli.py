from tests.support import PAGES, table


def test_load_reports_what_it_added_and_skipped(cli, save):
    output = cli("load", *PAGES, save("c.csv", "citing,cited\na,b\nc,\n")).stdout
    assert "Added 39 papers, 31 citations, 3 benchmarks, 23 results, 13 methods." in output
    assert "line 3: skipped" in output


def test_a_path_is_a_tree_with_each_hops_source(pages, cli):
    lines = cli("path", "method:OPT", "ConvAI2").stdout.splitlines()
    hop = next(number for number, line in enumerate(lines) if "└── cites" in line)
    assert "source: mlsanity.com" in lines[hop + 1]


def test_the_store_can_be_named_before_or_after_the_command(cli, tmp_path):
    assert cli("--store", "other.db", "load", PAGES[0]).exit_code == 0
    assert "31" in cli("stats", "--store", tmp_path / "other.db").stdout


def test_the_demo_keeps_to_a_store_of_its_own(cli, store, tmp_path):
    output = cli("demo").stdout
    assert "3 results cite" in output
    assert output.index("PALM: Pre-training") < output.index("MASS: Masked")
    assert not store.exists()
    suggested = cli("path", "method:RankGAN", "SeqGAN", "--store", tmp_path / "citewalk-demo.db")
    assert "model-labelled-citations.csv" in suggested.stdout


def test_loaded_text_cannot_steer_the_terminal(cli, load):
    title = "[bold red]Loud[/] \x1b[2J\x1b]0;x\x07 :smile: \u202e"
    load(
        papers=table("id,title", [("p", title)]),
        citations="citing,cited\np,q\n",
        results=table(
            "task,dataset,metric,value,method,paper", [(title, "D", title, 1, title, "p")]
        ),
    )
    for command in (
        "show p",
        "citers q",
        "results-citing q",
        "leaderboard D",
        "path p q",
        "search loud",
    ):
        output = cli(*command.split()).stdout
        assert "[bold red]Loud[/]" in output
        assert ":smile:" in output
        assert not set(output) & set("\x1b\x07\u202e")
