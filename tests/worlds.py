"""Random sources over so few ids and names that they merge, clash and set off guesses."""

from hypothesis import strategies as st

from tests.support import table

PAPERS = [
    "arxiv:2001.00001",
    "arxiv:2001.00002",
    "doi:10.1000/a",
    "doi:10.1000/b",
    "openalex:W1",
    "sota2:x",
    "sota2:y",
]
TITLES = [
    "",
    "NetA: Learning Wide Things Quickly",
    "neta learning wide things quickly",
    "NetB: Another Look at Narrow Things",
    "Another Look at Narrow Things",
]

paper = st.sampled_from(PAPERS)
maybe_paper = st.sampled_from(["", *PAPERS])


def tables(header, *columns):
    cells = (st.sampled_from(c) if isinstance(c, list) else c for c in columns)
    return st.lists(st.tuples(*cells), min_size=1, max_size=6).map(lambda rows: table(header, rows))


sources = st.one_of(
    tables("citing,cited", paper, paper),
    tables(
        "id,ids,title,year,references complete",
        paper,
        st.just("") | maybe_paper,
        TITLES,
        ["", 2020],
        ["", "yes"],
    ),
    tables(
        "task,dataset,metric,value,method,paper,origin",
        ["T"],
        ["D", "E"],
        ["F1", "Error"],
        [1, 2],
        ["", "NetA", "NetB", "NetA + NetB"],
        maybe_paper,
        ["", "sota2:x", "sota2:y", PAPERS[0]],
    ),
)
