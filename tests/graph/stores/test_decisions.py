import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import citewalk
from tests.support import FULL, OPT, PAGES, all_answers, finding, table, thinned
from tests.worlds import PAPERS, sources

OPAQUE_OPT = "sota2:68fa6cda1e209131cea36474"
pairs = st.lists(st.sampled_from(PAPERS), min_size=2, max_size=2, unique=True)


def assert_undo_restores(open_graph, texts, pair, same):
    with tempfile.TemporaryDirectory() as folder, open_graph(f"{folder}/.db") as graph:
        for number, text in enumerate([table("id", zip(PAPERS)), *texts]):
            Path(folder, f"{number}.txt").write_text(text)
        graph.load(folder)
        asked = PAPERS if FULL else pair
        before = all_answers(graph, asked)
        decide = graph.same if same else graph.different
        decide(*pair)
        assert (graph.paper(pair[0]).id == graph.paper(pair[1]).id) == same
        decide(*pair, undo=True)
        assert all_answers(graph, asked) == before


@thinned(5)
@given(st.lists(sources, min_size=3, max_size=5), pairs, st.booleans())
def test_deciding_and_undoing_restores_every_answer(texts, pair, same):
    assert_undo_restores(citewalk.open, texts, pair, same)


@pytest.mark.slow
@settings(max_examples=2)
@given(texts=st.lists(sources, min_size=4, max_size=5), pair=pairs)
def test_merging_and_undoing_restores_every_answer_in_neo4j(neo4j_server, texts, pair):
    assume(len(set(texts)) > 2)
    neo4j_server.empty()
    assert_undo_restores(neo4j_server.open, texts, pair, same=True)


def test_a_guess_can_be_rejected_or_confirmed_and_that_outlives_a_reload(pages):
    [guess] = pages.matches(about="paper").items
    assert (guess.kind, guess.first.id, guess.second.id) == ("guess", OPAQUE_OPT, OPT)
    pages.different(OPAQUE_OPT, OPT)
    pages.unload(*PAGES)
    pages.load(*PAGES)
    assert (pages.matches(about="paper").total, pages.results_citing("ConvAI2").total) == (0, 0)
    pages.same(OPAQUE_OPT, OPT)
    assert pages.results_citing("ConvAI2", inferred=False).total == 3
    assert pages.paper(OPT).id_links[0].reason == "you declared them the same"


def test_an_id_that_only_a_decision_brought_goes_with_it(pages):
    pages.same("PALM", "2004.07159")
    assert pages.paper("PALM").id == "arxiv:2004.07159"
    assert pages.same("PALM", "2004.07159", undo=True).stats.papers == 37
    with pytest.raises(citewalk.NotFoundError):
        pages.paper("2004.07159")


def test_a_direction_is_set_for_good(pages):
    pages.direction("Synthetic", "nll", "higher")
    pages.load(*PAGES)
    board = pages.leaderboard("Synthetic")
    assert (board.items[0].method, board.direction_basis) == ("MLE", "set by you")
    pages.direction("Synthetic", "NLL", None)
    assert pages.leaderboard("Synthetic").items[0].method == "RankGAN"


def test_two_boards_can_be_declared_one_and_parted_again(graph, load):
    header = "task,dataset,metric,value,paper\n"
    load(one=header + "LM,Wiki,PPL,18,p\nLM,Wiki,PPL,20,q\n", two=header + "Words,Wiki,PPL,18,p\n")
    before = all_answers(graph, ["p"])
    merged = graph.same("benchmark:LM on Wiki", "benchmark:Words").stats
    assert (merged.benchmarks, merged.results) == (1, 2)
    assert graph.leaderboard("words-on-wiki").benchmark.id == "lm-on-wiki"
    graph.same("benchmark:LM on Wiki", "benchmark:Words", undo=True)
    assert all_answers(graph, ["p"]) == before


def test_where_ranks_within_one_configuration(pages):
    small = pages.leaderboard("aggregate", where="params=125m")
    assert [(item.rank, item.value) for item in small.items][:2] == [(1, 10.2), (2, 9.4)]
    assert "Params=2.7B" in finding(pages.leaderboard("aggregate", where="Params=7B"), "no-match")


def test_undo_takes_back_only_the_decision_that_it_names(graph, load):
    load(results=table("task,dataset,metric,value,paper", [("T", n, "F1", 1, n) for n in "xyz"]))
    for prefix in ("", "benchmark:"):
        graph.same(f"{prefix}x", f"{prefix}y")
        with pytest.raises(citewalk.NotFoundError):
            graph.same(f"{prefix}x", f"{prefix}z", undo=True)
    assert (graph.stats().papers, graph.stats().benchmarks) == (2, 2)


HEADER = "task,dataset,metric,value,method,paper\n"


def result_names(graph):
    return [f"result:{item.id}" for item in graph.leaderboard("D").items]


def test_results_declared_the_same_stay_one_though_their_ids_change(graph, load):
    load(one=HEADER + "T,D,F1,80.1,Net,doi:10.1000/a\n", two=HEADER + "T,D,EM,70,Net v1,\n")
    first, second = result_names(graph)
    assert graph.same(first, second).added.results == -1
    assert graph.path(second, "10.1000/a").taken_for[0].id == first.removeprefix("result:")
    assert not load(ids="doi,arxiv\n10.1000/a,2001.00001\n").advice
    [row] = graph.leaderboard("D").items
    assert f"result:{row.id}" != first
    assert (row.paper.id, len(row.scores), len(row.sources)) == ("arxiv:2001.00001", 2, 2)
    assert graph.same(f"result:{row.id}", second, undo=True).added.results == 1


def test_results_declared_different_stay_two_though_their_papers_become_one(graph, load):
    load(one=HEADER + "T,D,F1,80,Net,doi:10.1000/a\n", two=HEADER + "T,D,F1,80,Net,2001.00001\n")
    graph.different(*result_names(graph))
    assert load(ids="doi,arxiv\n10.1000/a,2001.00001\n").stats.results == 2
    assert graph.different(*result_names(graph), undo=True).stats.results == 1


@pytest.mark.parametrize(
    "decide",
    [
        lambda graph: graph.different("p", "q"),
        lambda graph: graph.same("benchmark:D", "benchmark:E"),
        lambda graph: graph.direction("D", "F1", "lower"),
        lambda graph: graph.same(*result_names(graph)),
        lambda graph: graph.origin("B", "p"),
    ],
    ids=["papers", "boards", "direction", "results", "origin"],
)
def test_a_decision_that_matches_nothing_is_reported_and_can_be_dropped(graph, load, decide):
    rows = HEADER + "T,D,F1,1,A,p\nT,D,F1,2,B,q\nT,E,F1,1,A,p\n"
    load(rows=rows)
    undecided = all_answers(graph, ["p", "q"])
    decide(graph)
    decided = all_answers(graph, ["p", "q"])
    [advice] = load(rows=HEADER + "T,E,EM,1,A,p\n").advice[:1]
    assert (advice.code, graph.matches().advice) == ("decision-unmatched", [advice])
    load(rows=rows)
    assert all_answers(graph, ["p", "q"]) == decided != undecided
    load(rows=HEADER + "T,E,EM,1,A,p\n")
    with pytest.raises(citewalk.NotFoundError, match="unload decision:"):
        graph.same("q", "nothing", undo=True)
    assert graph.unload(*advice.action.arguments["sources"]).outcome == "Dropped 1 decision."
    load(rows=rows)
    assert all_answers(graph, ["p", "q"]) == undecided


def test_an_origin_is_set_or_denied_and_outlives_a_change_of_id(graph, load, cli):
    load(
        rows=HEADER + "T,D,F1,1,Lantern,doi:10.1000/a\n",
        papers="id,title\ndoi:10.1000/a,Lantern: A Light\nq,The First Lamp\n",
    )

    def origin():
        found = graph.method("Lantern").origin
        return found and (found.id, found.inferred)

    assert origin() == ("doi:10.1000/a", True)
    assert cli("origin", "Lantern", "The First Lamp").exit_code == 0
    load(ids="doi,arxiv\n10.1000/a,2001.00001\n")
    assert origin() == ("id:q", False)
    graph.origin("Lantern", "none")
    assert (origin(), graph.matches(about="origin").total) == (None, 0)
    assert cli("origin", "Lantern", "--undo").exit_code == 0
    assert origin() == ("arxiv:2001.00001", True)
    assert [cli("origin", "Lantern", *more).exit_code for more in ([], ["--undo"])] == [2, 3]


def test_a_component_can_be_denied(graph, load):
    catalogue = '[{"name": "Lantern", "source_url": "https://arxiv.org/abs/1810.00001"}]'
    load(rows=HEADER + "T,D,F1,1,Lantern + CRF,\n", methods=catalogue)
    pair = "method:Lantern + CRF", "method:Lantern"
    graph.different(*pair)
    assert (graph.method("Lantern + CRF").builds_on, graph.method("Lantern").total) == ([], 0)
    graph.different(*pair, undo=True)
    assert graph.method("Lantern").total == 1
    with pytest.raises(citewalk.InvalidInputError, match="not taken to build on"):
        graph.different(*reversed(pair))
