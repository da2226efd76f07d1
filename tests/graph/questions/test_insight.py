import json
from collections import Counter
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given

from citewalk.graph.algorithms import main_path
from tests.graph.questions.test_traversals import NAMES, edges, loaded
from tests.support import CONVAI2, advice_of, table

RESULTS = "task,dataset,metric,value,paper,date"


def names(papers):
    return "".join(paper.id.removeprefix("id:") for paper in papers)


@given(edges)
def test_pagerank_equals_networkxs(citations):
    with loaded(citations) as (graph, oracle):
        scores = {
            item.paper.id.removeprefix("id:"): item.score for item in graph.influential().items
        }
        assert scores == pytest.approx(nx.pagerank(oracle, tol=1e-13, max_iter=1000), abs=1e-8)


@given(edges)
def test_the_main_path_is_the_heaviest_by_enumeration(citations):
    dag = main_path.without_cycles(citations, dict.fromkeys(NAMES, "2020"))
    assert nx.is_directed_acyclic_graph(dag)
    assert all(nx.has_path(nx.DiGraph(citations), b, a) for a, b in set(citations) - set(dag.edges))
    sinks = [paper for paper in dag if not dag.out_degree(paper)]
    paths = [
        p for s in dag if not dag.in_degree(s) for p in nx.all_simple_paths(dag, s, sinks) if p[1:]
    ]
    counts = Counter(edge for path in paths for edge in pairwise(path))
    assert main_path.search_path_counts(dag) == counts
    heaviest = min(
        paths, key=lambda path: (-sum(counts[edge] for edge in pairwise(path)), path), default=[]
    )
    assert main_path.main_path(dag) == heaviest


@given(edges)
def test_similar_counts_what_papers_share(citations):
    with loaded(citations) as (graph, oracle):
        found = {
            names([i.paper]): (i.shared_references, i.cited_together)
            for i in graph.similar("a").items
        }
        for other in NAMES[1:]:
            shared = tuple(
                len(set(side["a"]) & set(side[other])) for side in (oracle.succ, oracle.pred)
            )
            is_related = any(shared) or other in nx.all_neighbors(oracle, "a")
            assert found.get(other) == (shared if is_related else None)


def test_a_group_has_prior_and_later_works(graph, load):
    load(citations=table("citing,cited", ["ax", "bx", "ay", "za", "zb", "wa"]))
    answer = graph.similar("a", "b")
    assert [names(c.paper for c in part) for part in (answer.prior_works, answer.later_works)] == [
        "x",
        "z",
    ]


def test_records_say_whether_each_cites_the_one_it_beat(graph, save):
    scores = [(9, "a"), (8, "b"), (8, "x"), (7, "c"), (6, "c"), (5, "d"), (4, "e")]
    rows = [("T", "D", "Error", *score, 2010 + n) for n, score in enumerate(scores)]
    graph.load(
        save("r.csv", table(RESULTS, [*rows, ("T", "D", "Error", 3, "2003.00001", "")])),
        save("c.csv", table("citing,cited", ["ba", "cx", "xb", "da"])),
        complete=True,
    )
    answer = graph.lineage("D")
    assert [record.cites_previous for record in answer.records] == [
        *(None, "directly", "through a path", "same paper", "no", "not known", "not known")
    ]
    assert (answer.records[-1].date, answer.records[-1].date_assumed) == ("2020-03", True)
    assert names(answer.main_path) == "abxc"
    assert advice_of(answer, "references-missing").action.arguments == {"benchmark": "t-on-d"}


def test_what_everyone_cites_is_shared_but_not_particular(graph, load):
    citations = ["aA", "bA", "cA", "aN", "bN", *((f"o{n}", "A") for n in range(20))]
    load(
        results=table(RESULTS, [("T", "D", "F1", 1, paper, "") for paper in "abc"]),
        citations=table("citing,cited", citations),
    )
    ancestors = graph.lineage("D").ancestors
    assert names(a.paper for a in ancestors.most_shared) == "AN"
    assert names(a.paper for a in ancestors.most_particular) == "NA"
    assert graph.influential(benchmark="D").papers == 5


def test_impact_counts_citing_and_using(pages):
    [citing], [using] = pages.impact(CONVAI2).items, pages.impact("MASS").items
    assert (citing.results, citing.citing, citing.best_rank) == (3, 3, 1)
    assert (using.results, using.using, using.best_rank) == (1, 1, 2)


def test_the_year_filter_keeps_the_scores(pages):
    [first, *_], [only] = pages.influential().items, pages.influential(year=2019).items
    assert first == only


def test_pagerank_and_lineage_on_real_data(arxiv, data):
    expected = json.loads((data / "arxiv-answers.json").read_text())["pagerank_top_5_damping_0.85"]
    assert [item.paper.id for item in arxiv.influential(limit=5).items] == expected
    holders = {
        record.paper.id for record in arxiv.lineage("image-classification-on-imagenet").records
    }
    assert holders >= {
        "arxiv:1707.07012",
        "arxiv:1911.04252",
        "arxiv:2010.11929",
        "arxiv:2205.01917",
    }


def test_similar_marks_a_board_that_only_a_guess_shares_and_can_leave_it_out(graph, load):
    rows = [("T", "D", "F1", 1, "Net", "sota2:x", "sota2:x"), ("T", "D", "F1", 2, "Other", "q", "")]
    load(
        results=table("task,dataset,metric,value,method,paper,origin", rows),
        papers="id,title\np,Net: A Net\n",
    )
    assert [(names([i.paper]), i.inferred) for i in graph.similar("q").items] == [("p", True)]
    assert [i.paper.id for i in graph.similar("q", inferred=False).items] == ["sota2:x"]
