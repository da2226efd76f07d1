"""What makes a result unlike its neighbours, and choosing rows by that."""

import pytest

from citewalk import AmbiguousError, InvalidInputError
from tests.support import finding, ids, numbers_in, table

BOARD = table(
    "model,accuracy,date,extra training data",
    [
        ("Giant (ensemble)", 95, "2019-01-01", ""),
        ("Vast", 94, "2020-01-01", "True"),
        ("Wide, JFT-300M", 93, "2018-06-01", ""),
        ("Plain", 90, "2021-01-01", "False"),
        ("Old", 80, "2018-01-01", ""),
        ("Talker (0-shot)", 70, "2022-01-01", ""),
    ],
)


@pytest.fixture
def board(graph, save):
    graph.load(save("board.csv", BOARD), task="Sorting", dataset="Shells")
    return graph


def names(answer):
    return [item.label.split()[0].rstrip(",") for item in answer.items]


@pytest.mark.parametrize(
    ("name", "settings", "protocol"),
    [
        ("Net (Ensemble of 5)", {}, ["ensemble"]),
        ("Net (single model)", {}, []),
        ("Temporal Ensembling", {}, []),
        ("Net-L (ImageNet-22K, multi-scale)", {}, ["extra-data", "test-time"]),
        ("Net, no extra data", {}, []),
        ("Multi-Scale Network", {}, []),
        ("LSTM + dynamic eval", {}, ["test-time"]),
        ("Net 5-shot", {}, ["few-shot"]),
        ("Single Path One-Shot", {}, []),
        ("Net", {"num_fewshot": 0}, ["zero-shot"]),
        ("Few-Shot Net", {"shots": 0}, ["zero-shot"]),
        ("Net", {"n-shot": 25}, ["few-shot"]),
        ("Net", {"ensemble": "no"}, []),
        ("Net", {"ensemble": 1}, []),
        ("Net", {"ensemble": 4}, ["ensemble"]),
        ("Net", {"checkpoint": "runs/ensemble/1.pt"}, []),
    ],
)
def test_a_name_or_a_setting_states_a_protocol(graph, save, name, settings, protocol):
    header = ",".join(["task,dataset,metric,value,method", *settings])
    graph.load(save("row.csv", table(header, [("T", "D", "F1", 9, name, *settings.values())])))
    [row] = graph.leaderboard("D").items
    assert row.protocol == list(row.protocol_reasons) == protocol


def test_the_boards_own_data_is_not_extra(graph, save):
    graph.load(save("row.csv", "model,F1\nNet (Objects365),9"), task="T", dataset="Objects365")
    assert graph.leaderboard("Objects365").items[0].protocol == []


@pytest.mark.parametrize(
    ("options", "kept", "silent"),
    [
        ({"without": "ensemble"}, ["Vast", "Wide", "Plain", "Old", "Talker"], 2),
        ({"without": ["Ensemble", "extra-data"]}, ["Plain", "Old", "Talker"], 2),
        ({"like": "Plain"}, ["Plain", "Old"], 2),
        ({"like": "Vast"}, ["Vast", "Wide"], 2),
    ],
)
def test_comparable_rows_are_chosen_and_the_silent_ones_counted(board, options, kept, silent):
    for answer in (board.leaderboard("Shells", **options), board.compare("Shells", **options)):
        assert names(answer) == kept
        assert numbers_in(answer, "not-stated") == [silent]


def test_a_record_is_followed_within_one_protocol(board):
    def records(**options):
        return [record.value for record in board.lineage("Shells", **options).records]

    assert (records(), records(like="Plain"), records(like="Vast")) == (
        [80, 93, 95],
        [80, 90],
        [93, 94],
    )


def test_an_unclear_choice_is_refused(board, save):
    with pytest.raises(InvalidInputError, match="extra-data"):
        board.leaderboard("Shells", without="cheating")
    board.load(save("more.csv", "model,accuracy\nGiant (single),91"), benchmark="Shells")
    with pytest.raises(AmbiguousError) as refusal:
        board.leaderboard("Shells", like="Giant")
    assert board.leaderboard("Shells", like=refusal.value.candidates[0].id).total == 1


def test_a_protocol_is_corrected_for_good_and_until_it_is_undone(board, cli, save):
    before = board.leaderboard("Shells")
    giant, _, _, plain, *_ = ids(before)
    assert cli("protocol", giant, "none").exit_code == 0
    assert cli("protocol", plain, "test-time", "ensemble").exit_code == 0
    board.load(save("board.csv", BOARD), task="Sorting", dataset="Shells")
    assert names(board.leaderboard("Shells", like="Old")) == ["Giant", "Old"]
    assert board.leaderboard("Shells").items[3].protocol == ["ensemble", "test-time"]
    assert cli("protocol", plain, "magic").exit_code == 2
    for result in (giant, plain):
        board.protocol(result, undo=True)
    assert board.leaderboard("Shells").items == before.items


def test_every_face_marks_it(board, cli):
    assert "ensemble" in next(
        n for n in cli("leaderboard", "Shells").stdout.split("\n") if "95" in n
    )
    latex = cli("leaderboard", "Shells", "--format", "latex").stdout
    assert r"Vast\textsuperscript{{\textdaggerdbl}}" in latex
    assert "trained with extra data" in latex
    assert "extra-data" in cli("leaderboard", "Shells", "--format", "csv").stdout


def test_a_silent_row_that_beats_a_marked_one_of_its_paper_is_named(board, save):
    rows = "model,accuracy,paper\nHuge,99,2101.00001\nBig (JFT),98,2101.00001\nWee,50,2101.00001"
    board.load(save("more.csv", rows), benchmark="Shells")
    said = finding(board.leaderboard("Shells", without="extra-data"), "perhaps-unlike")
    assert ("Huge" in said, "Wee" in said) == (True, False)
