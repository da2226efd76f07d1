"""Headlines, labels and advice in the cases where they could mislead."""

import pytest

from citewalk.api.present.findings import of_records
from tests.support import table

RESULTS = "task,dataset,metric,value,method,paper,date"
DATED = [
    ("T", "D", "Accuracy", 70, "Old", "", "2018-01-05"),
    ("T", "D", "Accuracy", 80, "Middle", "", "2020-01-05"),
]


def advice(answer, code):
    [piece] = [piece for piece in answer.advice if piece.code == code]
    return piece


class TestHeadline:
    @pytest.mark.parametrize("dated", [DATED, DATED[1:]])
    def test_an_undated_leader_is_named_before_the_last_record(self, graph, load, dated):
        load(results=table(RESULTS, [*dated, ("T", "D", "Accuracy", 90, "New", "", "")]))
        lineage = graph.lineage("D")
        assert lineage.undated_leader.id == graph.leaderboard("D").items[0].id
        assert of_records(lineage) == (
            "The best result, Accuracy 90 (New), has no date. "
            "The best dated one is 80 (Middle), of 2020."
        )

    @pytest.mark.parametrize("value", [75, 80])
    def test_an_undated_row_that_beats_no_record_changes_nothing(self, graph, load, value):
        load(results=table(RESULTS, [("T", "D", "Accuracy", value, "New", "", ""), *DATED]))
        lineage = graph.lineage("D")
        assert lineage.undated_leader is None
        assert of_records(lineage).endswith("from 70 to 80 (Middle).")

    def test_a_board_of_unknown_direction_has_no_leader(self, graph, load):
        rows = [("T", "D", "Zork", value, f"M{value}", "", "") for value in (1, 2)]
        load(results=table(RESULTS, rows))
        assert graph.lineage("D").undated_leader is None


@pytest.mark.parametrize(("method", "label"), [("Omni", "Omni"), ("", "Untitled: 92.4 Accuracy")])
def test_a_map_labels_an_untitled_leader_by_its_method_or_score(graph, load, method, label):
    rows = [
        ("T", "D", "Accuracy", value, name, f"arxiv:2311.0000{number}", "")
        for number, (value, name) in enumerate([(92.4, method), (91, "B"), (90, "C")], 1)
    ]
    load(results=table(RESULTS, rows))
    assert [paper.label for paper in graph.map(benchmark="D").papers if paper.leads] == [label]


class TestNoPath:
    def test_without_guesses_the_advice_offers_the_path_that_they_give(self, pages):
        answer = pages.path("method:OPT", "ConvAI2", inferred=False)
        action = advice(answer, "guesses-left-out").action
        assert (answer.paths, action.command) == ([], "path")
        assert pages.path(**action.arguments).paths

    def test_guesses_are_not_offered_if_they_give_no_path(self, pages):
        answer = pages.path("ConvAI2", "OPT", inferred=False)
        assert answer.paths == []
        assert "guesses-left-out" not in [piece.code for piece in answer.advice]

    def test_a_method_names_its_paper_and_what_to_fetch(self, graph, load):
        load(
            papers="id,title\n2001.00001,Lamps for Reading\n1901.00001,Another Paper\n",
            results="task,dataset,metric,value,method,origin\nT,D,Accuracy,5,Lamp,2001.00001\n",
        )
        missing = advice(graph.path("method:Lamp", "1901.00001"), "references-missing")
        assert "Lamps for Reading" in missing.finding
        assert missing.action.command == "fetch"
        assert missing.action.arguments == {"papers": ["arxiv:2001.00001"]}


def test_verbs_agree_with_a_count_of_one(graph, load):
    load(papers="id,title\n2001.00001,Lamps for Reading\n", results=table(RESULTS, DATED))
    assert advice(graph.bibliography("2001.00001"), "entries-bare").finding.startswith(
        "1 entry lacks authors"
    )
