"""NetworkX is the oracle, on random graphs with cycles."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import citewalk
from tests.support import chain, codes, ids, table

NAMES = list("abcdefgh")
papers = st.sampled_from(NAMES)
edges = st.lists(st.tuples(papers, papers).filter(lambda e: e[0] != e[1]), min_size=4, max_size=20)
rows = st.lists(st.tuples(papers | st.just(""), papers | st.just("")), min_size=1, max_size=8)


@contextmanager
def loaded(citations, results=(("a", ""),), complete=False):
    oracle = nx.DiGraph(citations)
    oracle.add_nodes_from(NAMES)
    scores = [("T", "D", "F1", n, f"m{n}", *papers) for n, papers in enumerate(results)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.csv").write_text(table("id", zip(NAMES)))
        Path(folder, "c.csv").write_text(table("citing,cited", citations))
        Path(folder, "r.csv").write_text(
            table("task,dataset,metric,value,method,paper,origin", scores)
        )
        graph = citewalk.open(Path(folder, ".store"))
        graph.load(folder, complete=complete)
        yield graph, oracle


@given(edges, st.booleans(), st.none() | st.integers(1, 4))
def test_paths_are_the_k_shortest_simple_ones_in_a_fixed_order(citations, undirected, depth):
    with loaded(citations) as (graph, oracle):
        citers = dict(oracle.in_degree)
        orders = {
            "id": lambda p: (len(p), p),
            "best": lambda p: (len(p), -sum(map(citers.get, p)), p),
        }
        oracle = oracle.to_undirected() if undirected else oracle
        for goal in NAMES[1:]:
            every = list(nx.all_simple_paths(oracle, "a", goal, cutoff=depth))
            for sort, key in orders.items():
                found = graph.path(
                    "a", goal, k=7, max_depth=depth, undirected=undirected, sort=sort
                )
                assert [chain(p) for p in found.paths] == sorted(every, key=key)[:7]


@given(edges, rows)
def test_paths_from_a_board_start_at_any_of_its_papers(citations, results):
    with loaded(citations, results) as (graph, oracle):
        starts = {paper for row in results for paper in row if paper}
        every = [path for start in starts for path in nx.all_simple_paths(oracle, start, "h")]
        found = graph.path("benchmark:D", "h", k=6, sort="id").paths
        expected = sorted(every, key=lambda path: (len(path), path))[:6]
        assert [chain(path)[-path.hops - 1 :] for path in found] == expected


@given(edges, rows, st.integers(1, 4), st.booleans())
@example([*zip("bcdefg", "aaaabf", strict=True)], [("f", ""), ("g", "c")], 2, True)  # A wide level.
def test_citing_results_are_those_within_the_depth(citations, results, depth, complete):
    with loaded(citations, results, complete) as (graph, oracle):
        for target in NAMES[:4]:
            near = nx.shortest_path_length(oracle, target=target)
            hops = {
                f"m{n}": min(near[paper] for paper in row if 0 < near.get(paper, 0) <= depth)
                for n, row in enumerate(results)
                if any(0 < near.get(paper, 0) <= depth for paper in row)
            }
            answer = graph.results_citing(target, depth=depth, inferred=False)
            assert {item.method: item.hops for item in answer.items} == hops
            for item in answer.items:
                path = [paper.id.removeprefix("id:") for paper in item.path]
                assert path == min(nx.all_shortest_paths(oracle, path[0], target))
            checked = [
                complete and any(row) and all(oracle.out_degree(p) for p in row if p)
                for n, row in enumerate(results)
                if f"m{n}" not in hops
            ]
            assert answer.unchecked == checked.count(False)
            paged = [
                ids(graph.results_citing(target, depth=depth, inferred=False, limit=2, offset=n))
                for n in range(0, len(hops), 2)
            ]
            assert [result for page in paged for result in page] == ids(answer)


def test_a_path_longer_than_the_limit_is_mentioned():
    with loaded([("a", "b"), ("b", "c")]) as (graph, _):
        assert "longer-path" in codes(graph.path("a", "c", max_depth=1))


def test_a_lattice_with_a_billion_shortest_paths_is_no_harder(graph, load):
    rungs = [(f"{a}{n}", f"{b}{n + 1}") for n in range(30) for a in "xy" for b in "xy"]
    load(citations=table("citing,cited", rungs))
    assert [path.hops for path in graph.path("x0", "y30", k=5).paths] == [30] * 5


@pytest.mark.parametrize(
    ("whole", "goal", "to_fetch"),
    [("", 2, None), ("", 3, [1]), ("1", 3, None), ("1", 4, [2]), ("12", 4, None)],
)
def test_a_path_says_when_a_shorter_one_may_be_missing(graph, load, whole, goal, to_fetch):
    def paper(number):
        return f"doi:10.1000/{number}"

    load(
        cites=table("citing,cited", [(paper(n), paper(n + 1)) for n in (1, 2, 3)]),
        papers=table("id,title,references complete", [(paper(n), "", "yes") for n in f"{whole}4"]),
    )
    advised = [a for a in graph.path(paper(1), paper(goal)).advice if a.code == "shorter-path"]
    expected = [list(map(paper, to_fetch))] if to_fetch else []
    assert [advice.action.arguments["papers"] for advice in advised] == expected
