import pytest

from citewalk import InvalidInputError
from tests.support import CONVAI2, PAGES, ids, numbers_in

URL = "https://www.sota2.com/research/sota/qa-on-quiz"


def board_page(metric, rows, page="1 of 1", total=None):
    lines = [
        "# QA on Quiz\n",
        f"Source: [QA on Quiz](<{URL}>)\n",
        "| Scope | Recorded value |\n| --- | --- |\n| Task | QA |\n| Dataset | Quiz |",
        f"| Metric | {metric} |\n| Results loaded | {len(rows)} of {total or len(rows)} |\n",
        "## Metrics\n",
        f"- [EM](<{URL}.md?metric=EM>): Higher is better; unit: PERCENT.",
        f"- [Odd](<{URL}.md?metric=Odd>): Lower is better; unit: SCALAR.\n",
        f"## Recorded results\n\n| Method | {metric} | Result date |\n| --- | --- | --- |",
        *(f"| {method} | {value} | 2026.04 |" for _, method, value in rows),
        *(f"\n### {method}\n\nResult ID: {site_id}." for site_id, method, _ in rows),
        f"\nPage {page}.\n",
    ]
    return "\n".join(lines)


def test_every_fact_of_a_board_is_kept(pages):
    board = pages.leaderboard("4 dialogue")
    top = board.items[0]
    assert (board.benchmark.task, board.metric, board.unit) == (
        "Dialogue Generation",
        "Dialogue Avg F1",
        "PERCENT",
    )
    assert (board.declared, board.updated) == (15, "2026-02-26")
    assert top.config == {"Params": "2.7B", "Epoch": None}
    assert top.labels == ["699020e03a6c314849fe4e48"]
    assert top.repositories == ["https://github.com/facebookresearch/metaseq"]
    assert top.paper.id == "sota2:68fa6e421e209131cea3ec45"


def test_every_fact_of_a_cited_by_page_is_kept(pages):
    paper = pages.paper(CONVAI2)
    assert (paper.date, paper.declared_citers, paper.as_of) == ("2019-01-31", 179, "2026-10-14")
    assert pages.paper("2205.09209").title.startswith('"I\'m sorry to hear that": Finding')


def test_pages_for_two_metrics_describe_one_result(graph, load):
    load(
        em=board_page("EM", [("r1", "A*", 80), ("r2", "B*", 70)]),
        odd=board_page("Odd", [("r2", "B*", 1), ("r1", "A*", 2)]),
    )
    assert graph.stats().results == 2
    top = graph.leaderboard("Quiz", metric="Odd").items[0]
    assert (top.method, top.date, [s.value for s in top.scores]) == ("B*", "2026-04", [70, 1])


def test_page_two_joins_page_one(graph, load):
    load(first=board_page("EM", [("r1", "A", 80)], "1 of 3", total=3))
    load(second=board_page("EM", [("r2", "B", 70)], "2 of 3", total=3))
    board = graph.leaderboard("Quiz")
    assert [item.rank for item in board.items] == [1, 2]
    assert numbers_in(board, "board-partial") == [2, 3]


def test_a_page_saved_under_another_name_is_the_same_source(graph, load):
    load(old=board_page("EM", [("r1", "A", 80)]))
    load(new=board_page("EM", [("r2", "B", 70)]))
    assert [item.method for item in graph.leaderboard("Quiz").items] == ["B"]


def test_a_list_of_references(graph, load):
    listed = "\n## Builds on (1 of 12)\n\n- [BERT](https://mlsanity.com/paper/1810.04805/) (2018)\n"
    load(page=PAGES[0].read_text() + listed)
    references = graph.references(CONVAI2)
    assert (ids(references), references.declared) == (["arxiv:1810.04805"], 12)
    assert graph.citers(CONVAI2).total == 30


@pytest.mark.parametrize("page", PAGES[:2], ids=lambda path: path.stem)
def test_a_page_cut_anywhere_is_refused(graph, load, page):
    text = page.read_text()
    for length in range(40, len(text) - 30, 97):
        with pytest.raises(InvalidInputError, match="Cannot load"):
            load(cut=text[:length])


def test_windows_line_ends_and_a_byte_order_mark(graph, load):
    texts = {
        f"page{n}": "\ufeff" + p.read_text().replace("\n", "\r\n") for n, p in enumerate(PAGES)
    }
    assert load(**texts).stats.results == 23
    assert graph.results_citing("ConvAI2").total == 3


def test_an_abstract_cut_in_mid_sentence_is_dropped_and_reported(graph, load):
    [source] = load(
        page=PAGES[0].read_text() + "\n## Abstract (arXiv)\n\nWe describe the sett"
    ).sources
    assert graph.paper(CONVAI2).abstract is None
    assert "cut short" in source.problems[0].reason
