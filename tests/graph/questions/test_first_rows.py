"""The top of each answer is right, on both stores."""

import pytest

import citewalk
from tests.graph.questions.field import (
    EMBER,
    LANTERN,
    LATER,
    OPTIMISER,
    QUIZ,
    SCENES,
    WICK,
    load_field,
)
from tests.support import advice_of, finding, ids, numbers_in

BOARD = "question-answering-on-quiz1-1"


def first_choice(graph, name):
    try:
        return graph.paper(name).id
    except (citewalk.NotFoundError, citewalk.AmbiguousError) as error:
        return error.candidates[0].id


class FirstRows:
    def test_a_result_stands_once_with_all_that_any_source_says(self, graph):
        first, second = graph.leaderboard(BOARD, limit=2).items
        assert (first.method, first.paper.id, first.date) == (
            "Ember (single model)",
            EMBER,
            "2019-05-21",
        )
        assert [score.raw for score in first.scores] == ["89.898", "95.080", "No"]
        assert (first.rank, second.rank, first.inferred) == (1, 2, True)

    def test_metrics_are_told_apart_by_their_signs_and_joined_by_their_initials(self, graph):
        assert graph.leaderboard("Shop").benchmark.metrics == ["pass@4", "pass^4"]
        assert graph.leaderboard("Shop", metric="pass^4").items[0].raw == "40"
        assert graph.leaderboard("Words").benchmark.metrics == ["BLEU"]
        calls = graph.leaderboard("Calls", metric="Word Error Rate (WER)")
        assert [(row.rank, row.method) for row in calls.items] == [(1, "B"), (2, "A")]

    @pytest.mark.parametrize(
        ("board", "evidence"), [("Trend", "over time"), ("Sibling", "RMSE"), ("Order", "order of")]
    )
    def test_the_board_tells_a_direction_that_the_name_does_not(self, graph, board, evidence):
        answer = graph.leaderboard(board, metric="Nose")
        assert (answer.direction, answer.items[0].raw) == ("lower", "1")
        assert evidence in answer.direction_reason
        assert answer.direction_reason in finding(answer, "direction-assumed")

    def test_the_main_metric_is_an_average_and_no_setting(self, graph):
        assert [graph.leaderboard(name).metric for name in ("Joints", "Streets")] == [
            "Mean",
            "PSNR",
        ]

    def test_a_board_names_its_twin_and_its_newest_result(self, graph):
        board = graph.leaderboard(BOARD)
        pair = {"first": f"benchmark:{BOARD}", "second": f"benchmark:{BOARD}-test"}
        assert advice_of(board, "same-board").action.arguments == pair
        assert graph.matches().items[0].second.id == pair["second"]
        assert board.newest == "2020-04-06"
        assert "2020-04" in finding(board, "data-ends")

    @pytest.mark.parametrize(
        ("name", "paper"),
        [
            ("SCO", SCENES),
            ("ScO", SCENES),
            ("SNDM", "arxiv:2006.00001"),
            ("PiT", "arxiv:2010.00003"),
            ("SmallTalk", "arxiv:1801.00001"),
            ("arXiv preprint arXiv:1810.00001, 2018.", LANTERN),
        ],
    )
    def test_a_name_means_the_paper_with_the_most_evidence(self, graph, name, paper):
        assert first_choice(graph, name) == paper

    def test_the_runner_up_is_named_and_a_doubt_is_asked(self, graph):
        assert graph.paper("SCO").taken_for[0].runner_up.id == "arxiv:2010.00002"
        with pytest.raises(citewalk.AmbiguousError):
            graph.paper("ScO")
        with pytest.raises(citewalk.NotFoundError, match="origin paper is not known"):
            graph.impact("GRUM")

    @pytest.mark.parametrize(
        ("text", "found"),
        [
            ("PiT", "arxiv:2010.00003"),
            ("a hundred thosand questions", QUIZ),
            ("denoise model", "arxiv:2006.00001"),
            ("Marsh Lantern", LANTERN),
            ("Marsh et al. 2018", LANTERN),
            ("light text", LANTERN),
            ("optimization", OPTIMISER),
            ("Quiz 1.1", BOARD),
            ("wikibooks103", "language-modelling-on-wikibooks-103"),
            ("Language Modeling", "language-modelling-on-wikibooks-103"),
            ("10.48550/arXiv.1810.00001.", LANTERN),
        ],
    )
    def test_search_finds_what_was_meant(self, graph, text, found):
        assert found in ids(graph.search(text, limit=2))

    def test_search_describes_its_items_and_says_how_to_get_an_absent_id(self, graph):
        paper, method = graph.search("Lantern", limit=2).items
        assert (paper.year, paper.first_author, paper.citers) == (2018, "Jo Marsh", 4)
        assert (method.kind, method.results) == ("method", 2)
        absent = graph.search("2401.99999")
        assert advice_of(absent, "not-loaded").action.arguments == {"papers": ["arxiv:2401.99999"]}

    def test_stubs_fold_into_the_real_method_and_keep_their_ids(self, graph):
        real = graph.method("Lantern")
        stubs = {use.method.id for use in real.items if use.method.name == "Lantern"}
        assert (len(stubs), real.total, real.builds_on) == (2, 3, [])
        assert {graph.method(stub).id for stub in stubs} == {real.id}
        assert [hit.name for hit in graph.search("Lantern", kind="method").items].count(
            "Lantern"
        ) == 1

    def test_a_method_with_no_origin_lists_the_rows_that_have_its_name(self, graph):
        answer = graph.method("GRUM")
        assert [use.method.name for use in answer.items] == ["Deep GRUM + CRF"]
        assert numbers_in(answer, "uses-inferred") == [1]

    def test_a_method_and_a_task_go_by_their_other_names(self, graph):
        assert [use.method.name for use in graph.method("PiT").items] == ["PiT-B/16"]
        assert graph.influential(task="language modeling").taken_for[0].id == "language-modelling"

    def test_leading_results_on_large_boards_come_first(self, graph):
        def standings(**options):
            return [(r.rank, r.ranked) for r in graph.results_citing(LANTERN, **options).items]

        assert standings() == [(1, 36), (1, 1), (2, 36), (1, 2), (35, 36)]
        assert standings(limit=2, offset=1) == [(1, 1), (2, 36)]
        assert standings(sort="nearest")[0] == (35, 36)

    def test_a_path_from_a_board_starts_at_its_best_result(self, graph):
        best = graph.path(f"benchmark:{BOARD}", QUIZ)
        assert ([path.nodes[1].rank for path in best.paths], best.as_short) == ([1, 2, 35], 3)

    def test_what_everyone_cites_is_not_particular_to_a_board(self, graph):
        def order(**options):
            return [item.paper.id for item in graph.influential(benchmark=BOARD, **options).items]

        best = order(limit=100)
        assert best.index(QUIZ) < best.index(OPTIMISER)
        by_pagerank = order(sort="pagerank")
        assert by_pagerank.index(OPTIMISER) < by_pagerank.index(QUIZ)

    def test_an_origin_is_found_by_its_title_but_not_across_fields_or_against_time(self, graph):
        feeders = {item.paper.id: item for item in graph.origins(BOARD).items}
        assert feeders[WICK].methods == ["WickFormer (single model)"]
        assert "arxiv:2004.00001" not in feeders
        assert ids_of(graph.origins("Other").items) == [LANTERN]

    def test_results_on_a_papers_dataset_have_a_column_of_their_own(self, graph):
        top = graph.impact(QUIZ).items[0]
        assert (top.benchmark.id, top.results, top.citing, top.on_dataset) == (BOARD, 36, 3, 36)
        narrow = graph.impact(QUIZ, via="reporting,origin").items[0]
        assert (narrow.results, narrow.on_dataset) == (3, 0)

    def test_no_is_said_only_if_the_references_can_be_compared(self, graph):
        verdicts = [graph.lineage(name).records[-1].cites_previous for name in ("Draft", "Sure")]
        assert verdicts == ["not known", "no"]

    def test_a_citation_of_a_later_paper_is_marked_and_is_no_evidence(self, graph):
        [path] = graph.path("2009.00001", "2001.00001").paths
        assert [edge.against_time for edge in path.edges] == [True, False]
        assert [citer.against_time for citer in graph.citers(LATER).items] == [True]
        assert graph.lineage("Loop").records[-1].cites_previous == "not known"

    def test_papers_go_by_first_appearance_and_a_stated_day_beats_an_assumed_month(self, graph):
        assert (graph.paper(LANTERN).first_appeared, graph.paper(LANTERN).year) == ("2018-10", 2019)
        assert [record.raw for record in graph.lineage("Month").records] == ["72"]

    def test_guesses_are_marked_and_optional(self, graph):
        assert WICK in graph.lineage(BOARD).inferred_papers
        assert graph.lineage(BOARD).papers - graph.lineage(BOARD, inferred=False).papers == 2
        for inferred in (True, False):
            items = graph.influential(benchmark=BOARD, inferred=inferred, limit=50).items
            assert (WICK in ids_of(i for i in items if i.inferred)) is inferred

    def test_what_limits_an_answer_leaves_out_older_results_and_names_a_board(self, graph):
        answer = graph.results_citing(LANTERN)
        assert {2018, 32} <= set(numbers_in(answer, "results-unchecked"))
        assert "Question Answering on Quiz1.1" in finding(answer, "results-unchecked")
        assert advice_of(answer, "results-unchecked").action.arguments == {"benchmark": BOARD}


def ids_of(items):
    return [item.paper.id for item in items]


class TestOnSqlite(FirstRows):
    @pytest.fixture(scope="class")
    @classmethod
    def graph(cls, tmp_path_factory):
        folder = tmp_path_factory.mktemp("field")
        return load_field(citewalk.open(folder / "field.db"), folder)


class TestOnNeo4j(FirstRows):
    @pytest.fixture(scope="class")
    @classmethod
    def graph(cls, neo4j_server, tmp_path_factory):
        folder = tmp_path_factory.mktemp("field")
        neo4j_server.empty()
        with neo4j_server.open(folder / "field.db") as graph:
            yield load_field(graph, folder)
