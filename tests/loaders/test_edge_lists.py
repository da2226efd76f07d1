import pytest

from citewalk import InvalidInputError
from tests.support import finding, ids


@pytest.mark.parametrize(
    "text",
    [
        "1 2 1.0\n1 3 0.5\n",
        "1,2,1\n1,3,1\n",
        "1 2 {}\n1 3 {'weight': 2}\n",
        "source target weight\n1 2 1\n1 3 1\n",
        "# cited citing\n2 1\n3 1\n",
    ],
)
def test_weights_and_headers(graph, load, text):
    assert ("cited" if "cited" in text else "citing") in finding(load(edges=text), "about-file")
    assert ids(graph.references("1")) == ["id:2", "id:3"]


def test_a_list_of_neighbours_is_not_taken_for_weights(load):
    with pytest.raises(InvalidInputError, match="known format"):
        load(edges="1 2 3\n2 3 4 5\n3 4 5\n")


@pytest.mark.parametrize(
    "rows",
    [
        [(1, n) for n in range(10, 40)] + [(n, n + 1) for n in range(2, 30)],
        [("1706.03762", "1810.04805"), ("1810.04805", "1902.00098")],
    ],
)
def test_a_list_that_looks_reversed_needs_its_order_stated(graph, save, rows):
    text = "".join(f"{cited}\t{citing}\n" for cited, citing in rows)
    path, first = save("edges.txt", text), str(rows[0][0])
    with pytest.raises(InvalidInputError, match="--cited-first or --citing-first"):
        graph.load(path)
    graph.load(path, cited_first=True)
    assert graph.paper(first).references == 0
    graph.load(path, citing_first=True)
    assert graph.paper(first).citers == 0
    graph.load(save("edges.txt", f"cited citing\n{text}"))
    assert graph.paper(first).references == 0


def test_cited_first_turns_a_table_unless_its_header_is_plain(graph, save):
    graph.load(save("a.csv", "source,target\n1,2\n"), cited_first=True)
    assert ids(graph.references("2")) == ["id:1"]
    with pytest.raises(InvalidInputError, match="contradicts"):
        graph.load(save("b.csv", "citing,cited\n1,2\n"), cited_first=True)
