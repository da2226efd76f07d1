import pytest

from citewalk import AmbiguousError, InvalidInputError, NotFoundError
from tests.support import CONVAI2, OPT, ids


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("https://arxiv.org/pdf/1902.00098v1.pdf", "its id"),
        ("10.48550/ARXIV.1902.00098", "its id"),
        ("the second conversational intelligence challenge convai2", "its title"),
        ("convai2", "its short name"),
    ],
)
def test_an_answer_says_what_the_name_was_taken_for(pages, name, how):
    [taken] = pages.paper(name).taken_for
    assert (taken.id, taken.how) == (CONVAI2, how)


def test_a_method_names_its_origin(pages):
    assert pages.paper("SeqGAN").id == "sota2:68fa63a01e209131ce9ffd47"


def test_titles_that_merely_hold_the_words_are_only_suggested(pages):
    with pytest.raises(NotFoundError) as caught:
        pages.paper("Open Pre-trained")
    assert [candidate.id for candidate in caught.value.candidates] == [OPT]


def test_several_papers_are_listed_most_cited_first(graph, load):
    load(papers="id,title\na,GAN: One\nb,GAN: Two\n", citations="citing,cited\nc,b\n")
    with pytest.raises(AmbiguousError) as caught:
        graph.paper("GAN")
    assert [candidate.id for candidate in caught.value.candidates] == ["id:b", "id:a"]


@pytest.mark.parametrize(
    "name",
    [
        "language-generation-on-synthetic-data-v1-test",
        "https://www.sota2.com/research/sota/language-generation-on-synthetic-data-v1-test.md?metric=NLL",
        "Synthetic data v1 (test)",
        "synthetic",
    ],
)
def test_a_board_goes_by_id_page_dataset_or_words(pages, name):
    assert pages.leaderboard(name).metric == "NLL"


def test_several_boards_are_listed_largest_first(pages):
    with pytest.raises(AmbiguousError) as caught:
        pages.leaderboard("generation")
    assert caught.value.candidates[0].id.startswith("dialogue-generation")


def test_an_unknown_metric_lists_the_known_ones(pages):
    with pytest.raises(NotFoundError) as caught:
        pages.leaderboard("synthetic", metric="BLEU")
    assert [candidate.id for candidate in caught.value.candidates] == ["NLL"]


@pytest.mark.parametrize("name", ["", " ", "x" * 5000])
def test_an_empty_or_endless_name_is_refused(pages, name):
    with pytest.raises(InvalidInputError):
        pages.paper(name)


def test_a_short_search_needs_all_words_and_puts_exact_matches_first(graph, load):
    load(
        papers="id,title\na,Déjà Vu Networks\nb,Deja vu\nc,Vu\nd,More deja-vu\n",
        citations="citing,cited\nc,d\n",
    )
    assert ids(graph.search("DEJA vu")) == ["id:b", "id:d", "id:a"]
    assert ids(graph.search('deja "netw', prefix=True)) == ["id:a"]
    assert graph.search("vu AND NOT (").total == 4, "the engine's operators are plain words"
