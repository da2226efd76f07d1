"""Every JSON body is the same from both stores."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import citewalk
from bench.scale import tables
from citewalk.api.demo import EXAMPLES
from citewalk.api.present import cypher
from citewalk.graph.stores.neo4j.browser import links
from tests import citers, tabled
from tests.support import BERT, CONVAI2, FULL, OPT, PAGES, all_answers, table
from tests.worlds import PAPERS, sources

NAMES = [CONVAI2, "OPT", "PALM", "SeqGAN", "dialogue", "no such thing"]
MASS = "arxiv:1905.02450"
IMAGENET = "image-classification-on-imagenet"


def assert_same(neo4j, store, papers, boards=None):
    with neo4j.open("absent.db") as remote:
        assert all_answers(remote, papers, boards) == all_answers(
            citewalk.open(store), papers, boards
        )


def test_on_the_pages_through_a_reload_a_merge_and_an_unload(neo4j, store):
    graph = neo4j.open(store)
    merging = EXAMPLES / "model-labelled-papers.csv"
    for write, paths, names in (
        (graph.load, PAGES, NAMES if FULL else NAMES[::5]),
        (graph.load, [PAGES[2], merging], ["PALM"]),
        (graph.unload, [merging, PAGES[0]], [CONVAI2, "PALM"] if FULL else ["PALM"]),
    ):
        write(*paths)
        assert_same(neo4j, store, names, None if FULL else ["Synthetic"])


@settings(max_examples=4 if FULL else 1)
@given(texts=st.lists(sources, min_size=5, max_size=7))
def test_on_random_histories_which_leave_what_a_fresh_sync_writes(neo4j_server, texts):
    assume(len(set(texts)) > 3)
    neo4j_server.empty()
    with tempfile.TemporaryDirectory() as folder, neo4j_server.open(f"{folder}/a.db") as graph:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text)
            graph.load(f"{folder}/{number}.txt")
        graph.unload(f"{folder}/1.txt")
        assert_same(neo4j_server, f"{folder}/a.db", PAPERS[:: 2 if FULL else 4])
        step_by_step = neo4j_server.contents()
        graph.sync(force=True)
        assert neo4j_server.contents() == step_by_step


def test_on_names_protocols_and_quotes_from_papers_tables(neo4j, store, save):
    graph, files = neo4j.open(store), [save(name, text) for name, text in tabled.FILES.items()]
    graph.load(*files)
    with neo4j.open("absent.db") as remote:
        for ask in (
            lambda graph: graph.leaderboard(tabled.BOARD),
            lambda graph: graph.compare(tabled.BOARD, without="ensemble"),
            lambda graph: graph.lineage(tabled.BOARD, like="BoatNet"),
            lambda graph: graph.method("BoatNet"),
        ):
            assert ask(remote) == ask(citewalk.open(store))
    ensembles = "MATCH (r:Result)-[:USES]->(m) WHERE 'ensemble' IN r.protocol RETURN m.name"
    assert [name for (name,) in neo4j.rows(ensembles)] == ["WickNet (ensemble)"]
    graph.unload(files[2])
    assert neo4j.rows(ensembles) == []


def test_on_a_lattice_and_on_ids_beyond_the_basic_plane(neo4j, store, save):
    top, sides = 26 if FULL else 10, "\ue000😀"
    rungs = [(f"{a}{n}", f"{b}{n + 1}") for n in range(top) for a in sides for b in sides]
    neo4j.open(store).load(save("c.csv", table("citing,cited", rungs)))
    for ask in (lambda g: g.path("😀0", f"😀{top}", k=4), lambda g: g.citers("😀3", limit=1)):
        assert ask(neo4j.open(store)) == ask(citewalk.open(store))


def test_with_each_filter_on_purposes_and_after_a_purpose_changes(neo4j, store, save):
    graph = neo4j.open(store)
    graph.load(*citers.files(save))
    assert citers.filtered_answers(graph) == citers.filtered_answers(citewalk.open(store))
    graph.load(
        save(f"{citers.KELP[6:]}.tex", citers.source(citers.KELP, (citers.MENTION, "BoatNet")))
    )
    assert graph.citers(citers.BOATS) == citewalk.open(store).citers(citers.BOATS)


def part_of(arxiv, folder):
    """Write a few datasets' results and some papers' neighbours, or with EXAMPLES=100 all rows."""
    rows = {name: list(tables.rows(arxiv, name)) for name in ("papers", "citations", "results")}
    tests = dict.fromkeys(rows)
    if settings().max_examples < 100:
        datasets = ["ImageNet", "WikiText-103", *["SQuAD1.1"] * FULL]
        own = {row[-1].partition("v")[0] for row in rows["results"] if row[2] in datasets}
        ends = {paper.removeprefix("arxiv:") for paper in (CONVAI2, OPT, MASS)}
        own |= ends | {citing for citing, cited in rows["citations"] if cited in ends}
        known = own | {cited for citing, cited in rows["citations"] if citing in own}
        tests = {
            "papers": lambda row: row[0] in known,
            "citations": lambda row: row[0] in own,
            "results": lambda row: row[-1].partition("v")[0] in own,
        }
    for name, (header, *body) in rows.items():
        (folder / f"{name}.csv").write_text(table(",".join(header), filter(tests[name], body)))
    (folder / "authors.csv").write_text(f"id,authors\n{CONVAI2},Jo Marsh; Kai Brin\n")
    return folder


class TestOnRealData:
    @pytest.fixture(scope="class")
    @classmethod
    def copy(cls, neo4j_server, data, tmp_path_factory):
        folder = part_of(data / "arxiv", tmp_path_factory.mktemp("synced"))
        neo4j_server.empty()
        neo4j_server.open(folder / ".db").load(folder, *PAGES)
        neo4j_server.rows("CALL db.clearQueryCaches()")  # Plans for tiny graphs would be slow here.
        return folder / ".db"

    def test_every_shipped_query_ends_in_time(self, neo4j_server, copy):
        sizes = [len(neo4j_server.rows(example.query)) for example in links.examples()]
        assert sizes[0] == citewalk.open(copy).results_citing(CONVAI2).total
        assert all(sizes[:2] + sizes[3:6] + sizes[8:])  # This store has no text, so no purposes.

    def test_printed_cypher_finds_the_same(self, neo4j_server, copy):
        graph = citewalk.open(copy)
        citing = graph.results_citing(CONVAI2, depth=3, limit=5000)
        rows = neo4j_server.rows(cypher.results_citing(citing, inferred=True))
        assert {r["id"]: r["hops"] for r in rows} == {i.id: i.hops for i in citing.items}
        board = f"benchmark:{IMAGENET}"
        for start, k, sort in ((OPT, 5, "best"), (board, 5, "id"), (board, 60, "best")):
            options = {"k": k, "max_depth": None, "undirected": False, "inferred": True}
            found = graph.path(start, MASS, **options, sort=sort)
            query = cypher.path(found, **options, sort=sort)
            chains = [[node.id for node in p.nodes if node.kind == "paper"] for p in found.paths]
            assert [row["papers"] for row in neo4j_server.rows(query)] == chains

    @pytest.mark.slow
    def test_the_answers_are_equal_after_a_reload_and_an_unload(self, neo4j_server, copy):
        papers, boards = [BERT, CONVAI2, OPT, "transformer"], [IMAGENET, "WikiText-103"]
        assert_same(neo4j_server, copy, papers, boards)
        graph = neo4j_server.open(copy)
        graph.load(copy.with_name("citations.csv"))
        graph.unload(*PAGES)
        assert_same(neo4j_server, copy, [CONVAI2, OPT], boards[1:])
