import pytest

HEADER = "task,dataset,metric,value,method,paper,date\n"


@pytest.mark.parametrize(
    ("one", "other", "shown"),
    [
        ("2017-05", "2018-02-02", "2018-02-02"),
        ("2017-09", "2018-02-02", "2017-09"),
        ("2017-05", "2018-02", "2017-05"),
    ],
)
def test_the_papers_own_month_does_not_backdate_a_result(graph, load, one, other, shown):
    row = "T,D,EM,82.283,Reader,1705.02798,{}\n"
    load(a=HEADER + row.format(one), b=HEADER + row.format(other))
    assert [result.date for result in graph.leaderboard("D").items] == [shown]
