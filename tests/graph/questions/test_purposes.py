"""Answers tell uses, comparisons and mentions apart, and claim none that is not known."""

import json
import random

import networkx as nx
import pytest

import citewalk
from tests.citers import (
    BOATS,
    BUOY,
    KELP,
    LANTERN,
    MENTION,
    TIDAL,
    WICK,
    files,
    filtered_answers,
    source,
)
from tests.support import advice_of, chain, codes, ids, notes, numbers_in, table


@pytest.fixture
def harbour(graph, save):
    graph.load(*files(save))
    return graph


def papers_of(answer):
    return [item.path[0].id for item in answer.items]


def intents(citing, cited, *said):
    """Lines of Semantic Scholar's bulk files."""
    ends = {1: citing, 2: cited}
    papers = [{"corpusid": n, "externalids": {"ArXiv": p[6:]}} for n, p in ends.items()]
    link = {"citingcorpusid": 1, "citedcorpusid": 2, "intents": said, "contexts": ["As shown."]}
    return {"s2papers": "\n".join(map(json.dumps, papers)), "s2links": json.dumps(link)}


def test_each_citation_has_its_purposes_and_the_place_that_tells(harbour):
    found = {item.id: item for item in harbour.citers(BOATS).items}
    assert {paper: item.purposes for paper, item in found.items()} == {
        KELP: ["uses"],
        TIDAL: ["compares"],
        LANTERN: ["mentions"],
        WICK: [],
    }
    assert found[KELP].purpose_reason.startswith(
        "In Experiments > Implementation details: “We use BoatNet [cited] as our backbone"
    )
    assert found[WICK].purpose_reason is None
    assert dict(harbour.citers(BOATS, purpose="uses").by_purpose) == dict.fromkeys(
        ("uses", "compares", "mentions", "not_known"), 1
    )


@pytest.mark.parametrize(
    ("said", "purposes"),
    [
        (["methodology"], ["uses"]),
        (["background", "result"], ["compares"]),
        (["background"], ["mentions"]),
        ([], []),
    ],
)
def test_intents_stand_in_where_there_is_no_text(harbour, load, said, purposes):
    load(**intents(WICK, BOATS, *said))
    [cited] = harbour.references(WICK).items
    assert cited.purposes == purposes
    assert ids(harbour.references(WICK, purpose=["uses", "compares", "mentions"])) == [
        BOATS
    ] * bool(purposes)


def test_the_papers_own_text_outweighs_intents(harbour, load):
    load(**intents(LANTERN, BOATS, "methodology"))
    assert harbour.references(LANTERN).items[0].purposes == ["mentions"]


def test_uses_and_comparisons_come_first_and_the_boards_leader_that_mentions_it_last(harbour):
    answer = harbour.results_citing(BOATS)
    assert papers_of(answer) == [TIDAL, KELP, WICK, LANTERN]
    assert [item.purposes for item in answer.items] == [["compares"], ["uses"], [], ["mentions"]]
    assert answer.items[1].evidence.edges[-1].purposes == ["uses"]


def test_of_unknown_citers_those_near_the_paper_come_first_and_none_fills_the_page(graph, load):
    rows = [("Counting", "Harbour", 1, "", "me:boats"), ("Counting", "Harbour", 0, "", "me:rival")]
    rows += [("Counting", "Ferry", 1, "", "me:kin"), ("Parsing", "Trees", 1, "", "me:far")]
    rows += [("Parsing", "Trees", n, "", f"me:other{n}") for n in range(-9, 0)]
    rows += [("Counting", "Harbour", n, "", "me:rival") for n in range(2, 12)]
    load(
        results=table("task,dataset,value,method,paper,metric", [(*row, "F1") for row in rows]),
        links=table("citing,cited", [(f"me:{p}", "me:boats") for p in ("far", "rival", "kin")]),
    )
    whole = graph.results_citing("me:boats")
    assert papers_of(whole)[:5] == ["me:rival", "me:rival", "me:kin", "me:far", "me:rival"]
    pages = (graph.results_citing("me:boats", limit=1, offset=n) for n in range(whole.total))
    assert [row for page in pages for row in ids(page)] == ids(whole)


def test_a_filter_holds_on_every_hop(harbour):
    assert papers_of(harbour.results_citing(BOATS, depth=3, purpose="uses")) == [KELP, BUOY]
    assert papers_of(harbour.results_citing(BOATS, depth=3, purpose="compares")) == [TIDAL]
    [path] = harbour.path(BUOY, BOATS, k=5, purpose="mentions").paths
    assert chain(path) == [BUOY, LANTERN, BOATS]


def test_of_equally_short_paths_the_telling_one_comes_first(harbour):
    between = [chain(path)[1] for path in harbour.path(BUOY, BOATS, k=3).paths]
    assert between == [KELP, WICK, LANTERN]


def test_a_filter_that_hides_a_path_says_which_text_could_tell(harbour):
    answer = harbour.path(WICK, BOATS, purpose="uses")
    assert not answer.paths
    assert advice_of(answer, "other-purposes").action.arguments == {"paths": [WICK]}


def test_an_unknown_purpose_is_refused(harbour):
    assert ids(harbour.citers(BOATS, purpose="Uses, COMPARES")) == [KELP, TIDAL]
    with pytest.raises(citewalk.InvalidInputError, match="uses, compares, mentions, not 'likes'"):
        harbour.citers(BOATS, purpose="likes")


def test_only_a_use_rests_on_a_paper(harbour, cli):
    answer = harbour.impact(BOATS)
    assert (answer.results, answer.papers[0].resting) == (4, 1)
    assert set(dict(answer.results_by_purpose).values()) == {1}
    assert {quote.paper.id for quote in answer.quotes} == {KELP, TIDAL}
    assert LANTERN not in [result.paper.id for result in answer.best_results]
    for options in ((), *(("--format", name) for name in ("markdown", "html"))):
        shown = " ".join(cli("impact", BOATS, *options).stdout.split())
        assert "uses 1, compares with 1, mentions 1, not known 1" in shown
        assert "1 result is known to rest on it" in shown
        assert "cover only what is loaded" in shown


def test_mostly_unknown_purposes_name_the_command_that_gets_them(harbour, load):
    assert "purposes-unknown" not in codes(harbour.results_citing(BOATS))
    load(more=table("citing,cited", [(f"me:{n}", BOATS) for n in range(3)]))
    for answer in (harbour.results_citing(BOATS), harbour.citers(BOATS), harbour.impact(BOATS)):
        assert numbers_in(answer, "purposes-unknown") == [3, 7]
        assert any(f"citewalk fetch {BOATS} --text" in note for note in notes(answer))


def test_a_mention_is_no_step_of_a_lineage(harbour):
    assert LANTERN not in [paper.id for paper in harbour.lineage("Harbour-10").main_path]


def test_an_export_has_the_purposes(harbour):
    purposes = nx.get_edge_attributes(harbour.to_networkx(), "purposes")
    assert (purposes[KELP, BOATS], purposes.get((WICK, BOATS))) == ("uses", None)


def test_purposes_follow_reloads_merges_and_any_order_of_loading(harbour, save, tmp_path):
    before, paths = filtered_answers(harbour), files(save)
    harbour.load(save(f"{KELP[6:]}.tex", source(KELP, (MENTION, "BoatNet"))))
    assert ids(harbour.citers(BOATS, purpose="mentions")) == [KELP, LANTERN]
    harbour.load(*files(save))
    harbour.same(KELP, TIDAL)
    assert harbour.citers(BOATS, purpose=["uses", "compares"]).total == 1
    harbour.same(KELP, TIDAL, undo=True)
    assert filtered_answers(harbour) == before
    assert harbour.verify().sound

    other = citewalk.open(tmp_path / "other.db")
    for path in random.Random(1).sample(paths, len(paths)):
        other.load(path)
    assert filtered_answers(other) == before
    other.unload(f"{KELP[6:]}.tex")
    assert not other.results_citing(BOATS, depth=3, purpose="uses").items
