import pytest

import citewalk
from tests.support import codes, ids, table

HEADER = "task,dataset,metric,value,method,paper,config\n"


def rows(graph, **options):
    return [(r.rank, r.method, len(r.sources)) for r in graph.leaderboard("D", **options).items]


def test_rows_of_two_sources_that_agree_are_one_result(graph, load):
    load(one=HEADER + "T,D,F1,90.0,,p,\n", two=HEADER + "t,d,f1,90%,Net,p,\n")
    assert rows(graph) == [(1, "Net", 2)]


def test_different_methods_or_configurations_stay_apart(graph, load):
    load(
        one=HEADER + "T,D,F1,90,A,p,\nT,D,F1,80,A,p,size=1\n",
        two=HEADER + "T,D,F1,90,B,p,\nT,D,F1,80,A,p,size=2\n",
    )
    assert graph.stats().results == 4


def test_equal_rows_of_one_source_stay_distinct_and_pair_off(graph, load):
    load(one=HEADER + "T,D,F1,90,A,p,\n" * 3, two=HEADER + "T,D,F1,90,A,p,\n" * 2)
    assert sorted(rows(graph)) == [(1, "A", 1), (1, "A", 2), (1, "A", 2)]


def test_a_row_without_a_method_does_not_take_anothers_partner(graph, load):
    load(
        one=HEADER + "T,D,F1,9,,p,\nT,D,F1,9,A,p,\n", two=HEADER + "T,D,F1,9,A,p,\nT,D,F1,9,B,p,\n"
    )
    assert rows(graph) == [(1, "A", 2), (1, "B", 2)]


def test_two_papers_baselines_are_two_methods(graph, load):
    load(one=HEADER + "T,D,F1,1,Baseline,p,\nT,E,F1,2,baseline,p,\nT,D,F1,3,Baseline,q,\n")
    assert graph.stats().methods == 2


def test_c_is_not_c_plus_plus(graph, load):
    load(one=HEADER + "T,C,F1,1,,,\nT,C++,F1,1,,,\nT,C#,F1,1,,,\n")
    assert {b.id for b in graph.benchmarks().items} == {
        "t-on-c",
        "t-on-c-plus-plus",
        "t-on-c-sharp",
    }


def test_the_name_gives_a_direction_without_advice_and_the_unreadable_come_last(graph, load):
    load(one=HEADER + "T,D,WER,???,A,,\nT,D,WER,9.1,B,,\nT,D,WER,3.2*,C,,\n")
    assert rows(graph) == [(1, "C", 1), (2, "B", 1), (None, "A", 1)]
    assert graph.leaderboard("D").items[0].raw == "3.2*"
    board = graph.leaderboard("D")
    assert (board.direction, board.direction_basis) == ("lower", "assumed")
    assert "direction-assumed" not in codes(board)


def test_a_parameter_count_is_not_the_main_metric(graph, load):
    load(one="id,task,dataset,metric,value\n1,T,D,Params,3M\n1,T,D,Val F1,7\n1,T,D,Test F1,6\n")
    assert graph.leaderboard("D").metric == "Test F1"
    assert graph.leaderboard("D", metric="params").items[0].value == 3e6


@pytest.mark.parametrize(
    ("one", "other", "results"),
    [
        ("88.5,,p,", "88.53,Net,p,", 1),
        ("88.5,,p,", "88.56,Net,p,", 2),
        ("88.50,,p,", "88.53,Net,p,", 2),
        ("2,,p,", "2.4,Net,p,", 2),
        ("88.5,Net,,shots=5", "88.5,net,p,size=1", 1),
        ("88.5,Net (2019),p,", "88.5,Net (ensemble),p,", 1),
        ("88.5,Net (single),p,", "88.5,Net (ensemble),p,", 2),
        ("88.5,Net,p,", "88.5,Net,q,", 2),
        ("88.5,Net,,", "88.53,,p,", 1),
        ("88,Net,,", "88.3,,p,", 2),
    ],
)
def test_rows_are_one_if_nothing_that_both_state_disagrees(load, one, other, results):
    loaded = load(one=f"{HEADER}T,D,F1,{one}\n", two=f"{HEADER}T,D,F1,{other}\n")
    assert loaded.stats.results == results


def test_a_row_that_fits_two_joins_neither(graph, load):
    load(names=HEADER + "T,D,F1,88.5,Net,,\n", papers=HEADER + "T,D,F1,88.5,,p,\nT,D,F1,88.5,,q,\n")
    assert graph.stats().results == 3


def test_a_joined_result_is_found_by_the_id_that_each_part_had(graph, load):
    parts = {"a": "T,D,EM,70.1,,p,\nT,D,F1,80.2,,p,\n", "b": "T,D,F1,80.24,Net,p,\n"}
    former = []
    for text in (parts["a"].partition("\n")[0], parts["a"], parts["b"]):
        load(a=HEADER + text)
        former += ids(graph.leaderboard("D"))
    load(**{name: HEADER + text for name, text in parts.items()})
    [row] = graph.leaderboard("D").items
    assert [score.raw for score in row.scores] == ["70.1", "80.24"]
    assert {graph.path(f"result:{name}", "p").taken_for[0].id for name in former} == {row.id}


def test_thousands_of_tied_rows_pair_off(graph, load):
    named = table(HEADER.strip(), [("T", "D", "F1", 1, f"M{n}", "p", "") for n in range(2000)])
    same = HEADER + "T,D,F1,1,Same,p,\n" * 2000
    assert load(a=named, b=named.replace(",1,", ",1.0,"), c=same, d=same).stats.results == 4000


def test_lines_with_no_id_pair_off_only_if_every_run_has_every_metric(graph, load):
    load(one=HEADER + "T,D,EM,1,A,,\nT,D,F1,2,A,,\nT,D,EM,3,A,,\nT,D,F1,4,A,,\n")
    assert [[s.raw for s in r.scores] for r in graph.leaderboard("D").items] == [
        ["3", "4"],
        ["1", "2"],
    ]
    assert load(one=HEADER + "T,D,EM,1,A,,\nT,D,F1,2,A,,\nT,D,EM,3,A,,\n").stats.results == 3


def test_a_guessed_join_can_be_left_out_confirmed_or_rejected(graph, load):
    load(names=HEADER + "T,D,F1,88.53,Net,,\n", papers=HEADER + "T,D,F1,88.53,,p,\n")
    [doubt] = graph.matches(about="result").items
    joined = graph.method("Net").id
    pair = doubt.first.id, doubt.second.id

    def marks(**options):
        return [row.inferred for row in graph.leaderboard("D", **options).items]

    assert (marks(), marks(inferred=False)) == ([True], [False, False])
    graph.same(*pair)
    assert (marks(), marks(inferred=False), graph.matches(about="result").total) == (
        [False],
        [False],
        0,
    )
    graph.different(*pair)
    assert marks() == [False, False]
    apart = graph.method("Net").id
    graph.different(*pair, undo=True)
    assert marks() == [True]
    assert graph.method(apart).id == joined != apart


def test_results_cannot_be_parted_while_two_decisions_join_them(graph, load):
    load(one=HEADER + "T,D,F1,1,A,,\nT,D,F1,2,B,,\nT,D,F1,3,C,,\n")
    a, b, c = (f"result:{name}" for name in ids(graph.leaderboard("D")))
    graph.same(a, b)
    graph.same(a, c)
    with pytest.raises(citewalk.InvalidInputError, match="contradicts"):
        graph.different(b, c)
    assert graph.same(a, c, undo=True).stats.results == 2


def test_metrics_can_be_joined_and_parted(graph, load):
    load(one=HEADER + "T,D,Mean IoU,70,A,,\nT,D,mIoU,80,B,,\nT,D,Jaccard,90,C,,\n")
    [guess] = graph.matches(about="metric").items

    def ranked():
        return sum(row.rank is not None for row in graph.leaderboard("D", metric="miou").items)

    assert ranked() == 2
    graph.same("metric:D/mIoU", "metric:Jaccard")
    assert ranked() == 3
    graph.same("metric:D/mIoU", "metric:Jaccard", undo=True)
    graph.different(guess.first.id, guess.second.id)
    assert (ranked(), graph.matches(about="metric").total) == (1, 0)
    with pytest.raises(citewalk.InvalidInputError, match="metric:BOARD/NAME"):
        graph.same("metric:mIoU", "metric:Jaccard")


def test_two_names_in_one_row_are_two_metrics(graph, load):
    load(one="id,task,dataset,metric,value\n1,T,D,Mean Recall,1\n1,T,D,MR,2\n")
    assert len(graph.leaderboard("D").metrics) == 2


def test_an_acronym_among_subtasks_is_a_subtask(graph, load):
    names = ("ADE", "Avg", "B77", "NIS", "Over", "SOT", "SRI")
    lines = [("T", "D", name, n, f"M{n}", "", "") for n in (2, 1, 5, 3, 4) for name in names]
    load(one=table(HEADER.strip(), lines))
    board = graph.leaderboard("D")
    assert (board.metric, board.items[0].method) == ("Avg", "M5")


def test_a_title_and_a_bare_id_are_taken_for_one_paper_by_a_guess(graph, load):
    load(
        ids=HEADER + "T,D,F1,88.5,,2001.00001,\n",
        titles="task,dataset,metric,value,method,paper title\nT,D,F1,88.5,Net,A Net for All\n",
    )
    [row] = graph.leaderboard("D").items
    assert (row.paper.id, row.paper.title, row.inferred) == (
        "arxiv:2001.00001",
        "A Net for All",
        True,
    )
