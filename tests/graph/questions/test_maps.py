"""Tasks, and the map of a field."""

import json

import pytest

import citewalk
from tests import landscape
from tests.landscape import BOARD, ROOT_PAPER, SIZE, SUBJECTS
from tests.support import BERT, codes, ids


@pytest.fixture
def field(graph, tmp_path):
    graph.load(*landscape.write(tmp_path))
    return graph


def task(name, rows=0, *subtasks):
    sota = {
        "metrics": ["F1"],
        "rows": [
            {"model_name": f"M{n}", "metrics": {"F1": n}, "paper_date": f"202{n}-01-01"}
            for n in range(rows)
        ],
    }
    return {"task": name, "datasets": [{"dataset": "D", "sota": sota}], "subtasks": subtasks}


def test_tasks_stand_under_their_parents_though_a_dump_repeats_them_and_has_cycles(
    graph, load, cli
):
    parsing, tagging = task("Parsing", 3), task("Named Entity Tagging", 2)
    loop = task("Parsing", 0, task("Parsing", 3))
    load(dump=json.dumps([parsing, task("Language", 0, parsing, tagging), task("Vision", 4), loop]))
    found = graph.tasks().items
    assert [(t.name, t.parent and t.parent.id, t.results, t.results_within) for t in found] == [
        ("Language", None, 0, 5),
        ("Parsing", "language", 3, 3),
        ("Named Entity Tagging", "language", 2, 2),
        ("Vision", None, 4, 4),
    ]
    assert (found[3].benchmarks, found[3].newest) == (1, "2023-01-01")
    assert [line[:9] for line in cli("tasks").stdout.splitlines()[2:]] == [
        "Language ",
        "  Parsing",
        "  Named E",
        "Vision   ",
    ]
    assert ids(graph.tasks("langu")) == ["language", "parsing", "named-entity-tagging"]
    assert (
        ids(graph.tasks("NET")) == ids(graph.tasks("tagged entities")) == ["named-entity-tagging"]
    )
    assert codes(graph.tasks("nothing")) == ["no-match"]


def test_topics_keep_subjects_apart_and_are_named_for_them(field):
    found = field.map("Keystone")
    assert (len(found.papers), found.centre) == (3 * SIZE + 1, ROOT_PAPER)
    for topic in found.topics:
        members = [p for p in found.papers if p.topic == topic.id]
        assert topic.size == len(members)
        assert len({p.id[11] for p in members if p.id != ROOT_PAPER}) == 1
        dates = [paper.appeared for paper in topic.key_papers]
        assert dates == sorted(dates)
    assert all(any(s.lower() in t.label.lower() for t in found.topics) for s in SUBJECTS)
    leads = {lead.benchmark.id: lead.paper.id for t in found.topics for lead in t.leads}
    assert leads[BOARD] in [row.paper.id for row in field.leaderboard(BOARD).items if row.rank == 1]


def test_a_map_has_every_citation_among_its_papers_and_no_other(field):
    found = field.map("Keystone", size=20)
    shown = {paper.id for paper in found.papers}
    real = {(a, b) for a in shown for b in ids(field.references(a)) if b in shown}
    assert (len(shown), set(found.citations)) == (20, real)
    assert ROOT_PAPER in shown


@pytest.mark.parametrize(
    "subject", [{"task": "tide forecasting"}, {"benchmark": BOARD}, {"query": "tides forecast"}]
)
def test_a_map_keeps_to_its_subject(field, subject):
    papers = {paper.id for paper in field.map(**subject).papers}
    assert papers == {ROOT_PAPER, *(landscape.paper(0, n) for n in range(SIZE))}


def test_the_order_of_loading_does_not_change_a_map(field, tmp_path):
    other = citewalk.open(tmp_path / "other.db")
    for path in reversed(landscape.write(tmp_path)):
        header, *lines = path.read_text().splitlines()
        path.write_text("\n".join([header, *reversed(lines)]))
        other.load(path)
    assert other.map("Keystone") == field.map("Keystone")


def test_a_map_of_little_or_nothing_says_why(graph, load):
    load(papers="id,title\np,Alone\n", results="task,dataset,metric,value\nT,D,F1,1\n")
    assert [(topic.label, topic.size) for topic in graph.map("p").topics] == [("Papers", 1)]
    assert "no-match" in codes(graph.map(query="nothing"))
    assert "no-papers" in codes(graph.map(task="T"))
    for wrong in ({}, {"paper": "p", "task": "T"}):
        with pytest.raises(citewalk.InvalidInputError, match="Give one of"):
            graph.map(**wrong)


def test_berts_map_has_its_successors_and_sets_vision_apart(arxiv):
    topic = {paper.id: paper.topic for paper in arxiv.map(BERT).papers}
    xlnet, albert, deit = "arxiv:1906.08237", "arxiv:1909.11942", "arxiv:2012.12877"
    assert len(topic) == 150
    assert topic[xlnet] == topic[albert] != topic[deit]


def test_a_nearly_empty_task_points_to_the_large_one_and_a_typo_to_its_task(field, load):
    load(stray="task,dataset,metric,value,paper\nBSS,D,F1,1,p\n")
    assert field.map(task="BSS").advice[0].action.arguments == {"task": "bird-song-synthesis"}
    with pytest.raises(citewalk.NotFoundError) as error:
        field.map(task="Tide Forcasting")
    assert [choice.id for choice in error.value.candidates] == ["tide-forecasting"]
