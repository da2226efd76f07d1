"""A result typed into a spreadsheet lands where it was meant to, or the load says where it did."""

import json
import re
import shlex

import pytest

from citewalk import AmbiguousError
from tests.support import codes, finding, ids, notes, numbers_in, table

HEADER = "task,dataset,metric,value,method,paper"
TASK = "Image Classification"


@pytest.fixture
def mine(load):
    load(board=table(HEADER, [(TASK, "ImageNet", "Top 1 Accuracy", n, "", "p") for n in (70, 80)]))
    return lambda *row: load(mine=table(HEADER, [row]))


@pytest.mark.parametrize(
    ("row", "code", "named"),
    [
        ((TASK, "ImageNet-1k", "Top 1 Accuracy", 81), "new-board", f"“{TASK} on ImageNet”"),
        (
            ("Classification", "ImageNet", "Top 1 Accuracy", 81),
            "new-board",
            f"“{TASK} on ImageNet”",
        ),
        ((TASK, "ImageNet", "Top-1 Acc", 81), "new-metric", "Top 1 Accuracy"),
        ((TASK, "ImageNet", "Top 1 Accuracy", 0.81), "metric-warning", "0.81"),
        ((TASK, "ImageNet", "Top 1 Accuracy", "TBD"), "about-file", "“TBD” on line 2"),
    ],
)
def test_a_likely_slip_is_pointed_out(mine, row, code, named):
    assert named in finding(mine(*row, "Mine", "q"), code)


@pytest.mark.parametrize("dataset", ["imagenet", "Flowers"])
def test_a_row_that_is_right_gets_no_note(mine, dataset):
    assert mine(TASK, dataset, "top-1 accuracy", 81, "Mine", "q").advice == []


def test_a_result_that_two_sources_may_share_is_pointed_out(graph, load):
    load(**{name: table(HEADER, [(TASK, "ImageNet", "Top 1", 80, name, "p")]) for name in "AB"})
    assert numbers_in(graph.leaderboard("ImageNet"), "counted-twice")[0] == 1


def test_a_suggested_command_can_be_pasted(graph, mine, cli):
    mine(TASK, "ImageNet", "Top 1 Accuracy", 81, "Mine", "My Next Paper")
    [command] = re.findall(r"`citewalk (same .*) ID`", notes(graph.paper("My Next Paper"))[0])
    assert cli(*shlex.split(command), "2401.00001").exit_code == 0
    assert "origin-unknown" in codes(graph.path("method:Mine", "p"))


def test_a_datasets_name_means_the_boards_of_its_variants(graph, load):
    names = ("SQuAD1.1", "SQuAD2.0", "Spoken-SQuAD")
    load(
        boards=table(HEADER, [("QA", name, "F1", 1, "", "") for name in names]),
        datasets=json.dumps([{"name": "SQuAD", "variants": names[:2]}]),
    )
    assert len(ids(graph.benchmarks("squad"))) == 3
    with pytest.raises(AmbiguousError, match="2 benchmarks"):
        graph.leaderboard("SQuAD")


def test_a_shared_ending_alone_suggests_nothing(graph, load):
    titles = ("Parsing as Language Modeling", "One Billion Word Benchmark for Language Modeling")
    load(papers=table("id,title", enumerate(titles)))
    assert graph.matches().total == 0


def test_an_undated_twin_sets_no_record_before_its_time(graph, load):
    row = (TASK, "D", "F1", 80)
    load(
        dated=table(f"{HEADER},date", [(*row, "A", "1710.10903", "2020-12-15")]),
        undated=table(HEADER, [(*row, "B", "1710.10903")]),
    )
    assert [record.date for record in graph.lineage("D").records] == ["2020-12-15"]
