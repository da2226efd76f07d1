"""Random sources. They draw on few ids and names, so merges and clashes are common."""

import json

from hypothesis import strategies as st

from citewalk.graph.model import ids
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
    "Lantern: Light for Images",
]

paper = st.sampled_from(PAPERS)
maybe_paper = st.sampled_from(["", *PAPERS])


def tables(header, *columns):
    cells = (st.sampled_from(c) if isinstance(c, list) else c for c in columns)
    return st.lists(st.tuples(*cells), min_size=1, max_size=6).map(lambda rows: table(header, rows))


def dumps(**fields):
    return st.lists(st.fixed_dictionaries(fields), min_size=1, max_size=3).map(json.dumps)


def page(dataset, metric, rows):
    """A leaderboard page. Two pages that give the same result id mean the same result."""
    lines = [f"# T on {dataset}\n\n| Scope | Recorded value |\n| --- | --- |\n| Task | T |"]
    lines += [f"| Dataset | {dataset} |\n| Metric | {metric} |\n\n| Method | {metric} |\n| - | - |"]
    lines += [f"| {method} | {value} |" for _, method, value, _ in rows]
    for site_id, method, _, paper in rows:
        link = f"(https://www.sota2.com/research/paper/{paper})"
        lines.append(f"\n### {method}\n\nResult ID: {site_id}.\n\n[Method origin paper]{link}")
        lines.append(f"\n[Reporting paper]{link}")
    return "\n".join([*lines, "\nPage 1 of 1.\n"])


one_of = st.sampled_from
address = one_of([ids.url_of(name) for name in PAPERS[:4]])
results = tables(
    "task,dataset,metric,value,method,paper,origin,config",
    ["T"],
    ["D", "E"],
    ["F1", "Error", "Error Rate", "ER"],
    [1, 2, 10.5, 10.52],
    ["", "NetA", "NetB", "NetA + NetB", "Lantern"],
    maybe_paper,
    ["", "", "sota2:x", "sota2:y", PAPERS[0]],
    ["", "", "shots=0", "shots=5"],
)
site_rows = st.tuples(one_of("abc"), one_of(["NetA", "NetB"]), one_of([1, 2]), one_of("xy"))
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
    tables("id,authors", paper, ["Jo Marsh; Kai Brin", "J. Marsh; K. Brin", "Jim Marsh"]),
    dumps(
        id=st.just("https://openalex.org/W1"),
        doi=one_of(["10.1000/a", ""]),
        authorships=one_of(["Jo Marsh", "J. Marsh"]).map(
            lambda name: [{"author": {"id": "A1", "display_name": name}}]
        ),
    ),
    results,
    st.builds(page, one_of("DE"), one_of(["F1", "Error"]), st.lists(site_rows, max_size=3)),
    dumps(name=one_of(["NetA", "NetB"]), source_url=address, num_papers=st.just(99)),
    dumps(
        name=one_of(["D", "Other"]),
        variants=st.lists(one_of("DE"), max_size=2),
        paper=st.fixed_dictionaries({"url": address, "title": one_of(TITLES)}),
    ),
)
