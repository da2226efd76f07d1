from tests.support import says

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


def test_an_assumed_direction_is_said_and_the_unreadable_come_last(graph, load):
    load(one=HEADER + "T,D,WER,???,A,,\nT,D,WER,9.1,B,,\nT,D,WER,3.2*,C,,\n")
    assert rows(graph) == [(1, "C", 1), (2, "B", 1), (None, "A", 1)]
    assert graph.leaderboard("D").items[0].raw == "3.2*"
    assert says(graph.leaderboard("D"), "lower WER is assumed")


def test_a_parameter_count_is_not_the_main_metric(graph, load):
    load(one="id,task,dataset,metric,value\n1,T,D,Params,3M\n1,T,D,Val F1,7\n1,T,D,Test F1,6\n")
    assert graph.leaderboard("D").metric == "Test F1"
    assert graph.leaderboard("D", metric="params").items[0].value == 3e6
