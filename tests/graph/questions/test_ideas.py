"""From an idea in plain words to what to read and where to evaluate."""

import pytest

from citewalk.graph.questions.search import meaning
from tests.support import codes, ids, table, unavailable

TITLES = {
    "x:1": "Counting Boats in Foggy Harbours",
    "x:2": "A Cheap Detector of Boats",
    "x:3": "Harbour Traffic from Drones",
    "x:4": "The Lantern Method",
    "x:5": "Baking Bread on Boats",
    "x:6": "Estimating How Many Ships Are in a Port",
    "x:7": "Attention Is All You Need",
    "x:8": "Attension Deficits of Sailors",
}
IDEA = "Which papers count the boats in a harbour cheaply?"


@pytest.fixture
def graph(graph, load):
    rows = [("Boats", "Harbours", "Accuracy", 70 + n, f"Net{n}", f"x:{n}") for n in (1, 2, 3)]
    load(
        papers=table("id,title,authors", [(*pair, "Ola Ade") for pair in TITLES.items()]),
        links=table("citing,cited", [(f"x:{n}", "x:4") for n in (1, 2, 3)]),
        results=table("task,dataset,metric,value,method,paper", rows),
    )
    return graph


def test_a_sentence_finds_papers_by_any_word_and_by_their_references(graph):
    answer = graph.search(IDEA, kind="paper")
    why = {item.id: item.why for item in answer.items}
    assert set(ids(answer)[:2]) == {"x:1", "x:4"}
    assert (why["x:4"], "x:7" in why) == ("cited by 3 good matches", False)
    assert why["x:1"] == "its title has counting, boats, harbours"
    assert (answer.model, codes(answer)) == (None, ["terms-added", "by-words"])


def test_a_search_and_a_map_name_where_to_evaluate(graph, cli):
    for answer in (graph.search(IDEA), graph.map(query="boats"), graph.map("x:1", also="x:2")):
        [board] = answer.boards
        assert (board.benchmark.id, board.leader.method) == ("boats-on-harbours", "Net3")
        assert [task.name for task in answer.tasks] == ["Boats"]
    assert "Net3, with Accuracy 73" in cli("search", IDEA).stdout
    assert "x:1" in [one.id for one in graph.map(query=IDEA).papers]
    assert graph.search("Ade").authors == ["Ola Ade"]


def test_plain_words_bring_their_term_of_art(graph, load):
    load(more=table("id,title", [("x:9", "Unsupervised Boat Detectors")]))
    answer = graph.search("detectors of boats that need no people, without any labels")
    assert (ids(answer)[0], codes(answer)[0]) == ("x:9", "terms-added")


def test_one_citer_of_several_seeds_counts_once(graph, load):
    load(more=table("citing,cited", [("x:8", f"x:{n}") for n in (5, 6, 7)]))
    [item] = [one for one in graph.similar("x:5", "x:6").items if one.paper.id == "x:7"]
    assert item.reason == "cited together by 1 paper, and like 1 more of the given papers"


def test_a_typo_that_another_title_has_is_no_obstacle(graph):
    assert ids(graph.search("Attension is all you need"))[0] == "x:7"


def test_a_bare_abstract_is_given_what_to_read_and_to_run(graph, save):
    text = r"\documentclass{article}\title{Tallies}\begin{document}\begin{abstract}%s\end{abstract}"
    answer = graph.review(save("idea.tex", text % IDEA + r"\end{document}"))
    assert "x:1" in [one.paper.id for one in answer.suggested[:2]]
    assert [one.benchmark.name for one in answer.boards] == ["Boats on Harbours"]


@pytest.mark.parametrize("is_a_folder", [False, True])
def test_the_real_model_ranks_by_meaning(graph, monkeypatch, tmp_path, is_a_folder):
    if not (folder := meaning._on_disk(meaning.USUAL)):
        unavailable("`citewalk get --model` has not been run")

    def ranking():
        answer = graph.search("how to estimate the number of boats in a harbour", kind="paper")
        return answer.model, ids(answer).index("x:6") < ids(answer).index("x:5"), answer

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CITEWALK_MODEL", str(folder) if is_a_folder else "")
    meaning._model.cache_clear()
    first = ranking()
    assert first[:2] == (folder.name if is_a_folder else meaning.USUAL, True)
    assert ranking() == first
    [cache] = tmp_path.glob("citewalk/vectors-*")
    cache.write_text("Not a database")
    assert ranking() == first


def test_a_model_that_cannot_be_had_leaves_the_words(graph, monkeypatch):
    monkeypatch.setenv("CITEWALK_MODEL", "nobody/nothing")
    monkeypatch.setattr("time.sleep", lambda _: None)  # The hub's client waits between attempts.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert (graph.search(IDEA).model, graph.search(IDEA).total > 0) == (None, True)
