"""Several files of one paper give one reference list, never the union of theirs."""

import os

import pytest

import citewalk
from tests.drafts import archive

TITLES = {"a": "Anchors in deep water", "b": "Buoys of the north", "c": "Cranes on the quay"}
TITLE = "Wicks for Harbour Lanterns"


def version(keys, title=TITLE, author="Ola Ade"):
    entries = "".join(
        f"\\bibitem{{{key}}} Kai Brin.\\newblock {TITLES[key]}.\\newblock 2019.\n"
        for key in keys
        if key in TITLES
    )
    return (
        f"\\documentclass{{article}}\\title{{{title}}}\\author{{{author}}}\\begin{{document}}\n"
        f"The version {keys} builds on \\cite{{{','.join(keys)}}}.\n"
        f"\\begin{{thebibliography}}{{9}}{entries}\\end{{thebibliography}}\\end{{document}}"
    )


def keys_of(graph, paper=TITLE):
    titles = {item.title for item in graph.references(paper).items}
    return "".join(key for key, title in TITLES.items() if title in titles)


@pytest.fixture
def saved_in_turn(save):
    def saved(**texts):
        paths = [save(f"{name}.tex", text) for name, text in texts.items()]
        for second, path in enumerate(paths, 10**9):
            os.utime(path, (second, second))
        return paths

    return saved


@pytest.mark.parametrize("order", [1, -1])
def test_the_draft_that_was_saved_last_gives_the_list(graph, saved_in_turn, order):
    paths = saved_in_turn(submitted=version("ab"), final=version("acx"))
    for path in paths[::order]:
        loaded = graph.load(path)
    assert "superseded" in [advice.code for advice in loaded.advice]
    assert (keys_of(graph), graph.paper(TITLE).reference_list) == ("ac", "partial")
    [edge] = graph.path(TITLE, TITLES["a"]).paths[0].edges
    assert (len(edge.sources), edge.sentences) == (1, ["The version acx builds on [cited]."])
    graph.verify()
    graph.unload(paths[1])
    assert (keys_of(graph), graph.paper(TITLE).reference_list) == ("ab", "complete")


def test_a_version_number_goes_before_the_date(graph, saved_in_turn):
    graph.load(*saved_in_turn(**{"2101.00009v10": version("ac"), "2101.00009v9": version("ab")}))
    assert keys_of(graph, "2101.00009") == "ac"


def test_two_versions_in_one_archive(graph, save):
    files = {"v1/main.tex": version("ab"), "v2/main.tex": version("ac")}
    assert graph.load(save("drafts.tgz", archive(files))).sources[0].skipped == 1
    assert keys_of(graph) == "ac"


def test_other_peoples_drafts_with_a_templates_title_stay_apart(graph, saved_in_turn):
    graph.load(
        *saved_in_turn(
            ours=version("ab", "Paper Title"), theirs=version("c", "Paper Title", "Eva Dahl")
        )
    )
    with pytest.raises(citewalk.AmbiguousError) as error:
        graph.paper("Paper Title")
    assert sorted(keys_of(graph, paper.id) for paper in error.value.candidates) == ["ab", "c"]


def test_drafts_are_still_the_published_paper(graph, load, saved_in_turn):
    load(papers=f"id,title,authors,year\narxiv:2101.00009,{TITLE},Ola Ade; Kai Brin,2021\n")
    graph.load(*saved_in_turn(old=version("ab"), new=version("ac", author="Kai Brin, Ola Ade")))
    assert (keys_of(graph, "2101.00009"), graph.stats().papers) == ("ac", 4)


def test_the_lists_of_a_papers_chapters_are_its_parts(graph, save):
    lists = [version(keys).partition(".\n")[2] for keys in ("ab", "c")]
    graph.load(*(save(f"{n}.bbl", text) for n, text in enumerate(lists)), cited_by=TITLE)
    assert keys_of(graph) == "abc"
