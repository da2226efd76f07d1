"""The questions that citewalk exists for, on the four pages."""

import pytest

import citewalk
from tests.support import CONVAI2, OPT, PAGES, advice_of, numbers_in

OPAQUE_OPT = "sota2:68fa6cda1e209131cea36474"


def test_the_pages_are_counted(pages):
    assert pages.stats().model_dump(exclude={"advice", "taken_for", "sources"}) == {
        "papers": 37,
        "citations": 30,
        "benchmarks": 3,
        "results": 23,
        "methods": 13,
    }


def test_opts_results_cite_convai2_through_a_marked_guess(pages):
    answer = pages.results_citing("ConvAI2")
    assert [(r.scores[0].value, r.config["Params"]) for r in answer.items] == [
        (12.9, "2.7B"),
        (12.4, "1.3B"),
        (10.2, "125M"),
    ]
    for result in answer.items:
        assert (result.method, result.via, result.hops, result.inferred) == (
            "OPT",
            "origin",
            1,
            True,
        )
        assert "starts with “OPT:”" in result.reason
        assert [paper.id for paper in result.path] == [OPT, CONVAI2]
    assert answer.unchecked == 20
    assert numbers_in(answer, "citers-missing") == [30, 179]
    assert 12 in numbers_in(answer, "results-unchecked")
    worst = advice_of(answer, "results-unchecked").action.arguments["benchmark"]
    assert worst.startswith("dialogue-generation")


def test_without_guesses_there_is_none_and_the_answer_says_why(pages):
    answer = pages.results_citing("ConvAI2", inferred=False)
    assert (answer.total, answer.unchecked) == (0, 23)
    assert numbers_in(answer, "guesses-left-out") == [3]


def test_via_and_task_narrow_the_answer(pages):
    assert pages.results_citing("ConvAI2", via="reporting").total == 0
    assert pages.results_citing("ConvAI2", task="dialogue").total == 3
    other = pages.results_citing("ConvAI2", task="Language Generation")
    assert (other.total, other.unchecked) == (0, 4)


def test_origins_go_best_rank_first(pages):
    answer = pages.origins("Cornell Movie")
    assert [(i.methods[0], i.roles, i.best_rank, i.results) for i in answer.items] == [
        ("PALM", ["origin", "reporter"], 1, 4),
        ("MASS", ["origin"], 2, 1),
    ]
    assert (answer.origin_papers, answer.without_origin) == (2, 2)


def test_origins_without_guesses_name_the_stated_paper(pages):
    guessed, stated = (
        next(i for i in pages.origins("4 dialogue", inferred=inferred).items if "origin" in i.roles)
        for inferred in (True, False)
    )
    assert guessed.paper.id == OPT
    assert (stated.paper.id, stated.inferred) == (OPAQUE_OPT, False)


def test_lower_is_better_where_the_page_says_so(pages):
    board = pages.leaderboard("Synthetic data")
    assert (board.direction, board.direction_basis) == ("lower", "stated")
    assert board.items[0].method == "RankGAN"


def test_ties_share_a_rank(pages):
    ranks = [item.rank for item in pages.leaderboard("4 dialogue").items]
    assert ranks[:7] == [1, 2, 3, 4, 5, 5, 7]


def test_a_path_from_a_board_goes_through_result_method_and_paper(pages):
    [path] = pages.path("benchmark:4 dialogue datasets", "ConvAI2").paths
    assert [node.kind for node in path.nodes] == ["benchmark", "result", "method", "paper", "paper"]
    assert [(edge.type, edge.inferred) for edge in path.edges] == [
        ("ON", False),
        ("USES", False),
        ("INTRODUCED_IN", True),
        ("CITES", False),
    ]
    assert path.edges[-1].sources == ["https://mlsanity.com/paper/1902.00098/"]
    assert path.hops == 1


@pytest.mark.parametrize("start", ["method:OPT", "result:699020e03a6c314849fe4e48", "OPT"])
def test_a_path_can_start_from_a_method_a_result_or_a_paper(pages, start):
    assert [node.id for node in pages.path(start, "ConvAI2").paths[0].nodes[-2:]] == [OPT, CONVAI2]


def test_a_path_the_other_way_round_is_mentioned(pages):
    answer = pages.path("ConvAI2", "OPT")
    assert (answer.paths, answer.reverse_hops) == ([], 1)
    assert advice_of(answer, "reverse-path").action.arguments == {"start": OPT, "goal": CONVAI2}


def test_a_second_title_with_the_name_ends_the_guess(pages, load):
    load(papers="id,title\n2301.00001,OPT: Another Thing\n")
    assert pages.results_citing("ConvAI2").total == 0


def test_the_guess_minds_letter_case(pages, load):
    load(papers="id,title\n2204.02311,PaLM: Scaling Language Modeling with Pathways\n")
    assert pages.origins("Cornell Movie").items[0].paper.id.startswith("sota2:")
    assert pages.paper("PALM").id.startswith("sota2:")
    assert pages.paper("PaLM").id == "arxiv:2204.02311"


def test_naming_the_opaque_id_turns_the_guess_into_a_fact(pages, load):
    load(papers=f"id,arxiv\n{OPAQUE_OPT},2205.01068\n")
    answer = pages.results_citing("ConvAI2", inferred=False)
    assert [item.inferred for item in answer.items] == [False] * 3
    assert pages.stats().papers == 36


def test_the_examples_give_what_the_original_pages_give(pages, data, tmp_path):
    original = citewalk.open(tmp_path / "original.db")
    original.load(data / "pages")
    assert len(PAGES) == original.stats().sources
    assert original.stats() == pages.stats()
    assert original.citers("ConvAI2") == pages.citers("ConvAI2")
    for board in original.benchmarks().items:
        assert original.leaderboard(board.id).items == pages.leaderboard(board.id).items
        assert original.leaderboard(board.id).description.startswith("Evaluation of")
    assert original.paper("ConvAI2").abstract.endswith("asked vs. answered).")
