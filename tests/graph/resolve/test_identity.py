from tests.support import finding


def test_ids_given_together_are_one_paper_with_the_citations_of_both(graph, load):
    load(citations="citing,cited\na,10.1000/X\na,1902.00098\nb,W5\n1902.00098,10.1000/x\n")
    load(papers="id,doi,openalex\n1902.00098,10.1000/x,\n,10.1000/x,W5\n")
    paper = graph.paper("w5")
    assert paper.ids == ["arxiv:1902.00098", "doi:10.1000/x", "openalex:W5"]
    assert (paper.citers, paper.references) == (2, 0)
    assert (graph.stats().papers, graph.stats().citations) == (3, 2)


def test_unloading_the_link_splits_them_again(graph, load, tmp_path):
    load(citations="citing,cited\n1902.00098,10.1000/x\n", papers="id,doi\n1902.00098,10.1000/x\n")
    graph.unload(tmp_path / "papers.txt")
    assert graph.path("1902.00098", "10.1000/x").paths[0].hops == 1


def test_two_arxiv_ids_are_kept_apart_and_reported(graph, load):
    loaded = load(papers="id,doi\n1902.00098,10.1000/x\n1902.00099,10.1000/x\n")
    assert loaded.stats.papers == 2
    assert "1902.00099" in finding(loaded, "kept-apart")
    assert graph.paper("1902.00099").id_links[0].refused


def test_the_title_that_keeps_its_letter_case_is_shown(graph, load):
    load(
        one="id,title\np,deep nets\n",
        two="id,title\np,Deep Nets\n",
        three="id,title\np,wide nets\n",
    )
    paper = graph.paper("p")
    assert paper.title == "Deep Nets"
    assert [other.title for other in paper.other_titles] == ["wide nets"]


def test_a_reference_list_is_complete_only_when_a_source_says_so(graph, save):
    citations = save("c.csv", "citing,cited\na,b\n")
    graph.load(citations)
    assert [graph.paper(p).reference_list for p in "ab"] == ["partial", "absent"]
    graph.load(citations, complete=True)
    assert [graph.paper(p).reference_list for p in "ab"] == ["complete", "absent"]
