"""A large table is read with polars, and must give what plain Python gives for a small one."""

import subprocess
import sys
from itertools import product

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import citewalk
from citewalk.graph import limits
from citewalk.graph.model import columns, ids, terms, text
from citewalk.graph.resolve import blocking
from citewalk.graph.resolve import columns as many
from citewalk.graph.stores.sqlite.store import SqliteStore
from tests.support import table


def made_of(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


WORDS = (
    *("Deep ", "learning ", "of ", "The ", "A ", "an ", "for ", "with ", "and ", "mIoU ", "GPT-3 "),
    *("Convolutional ", "a", "B", "7", "2019", "x" * 31, "x²", "é", "e\u0301", "Ł", "ß", "İ", "ĳ"),
    *("中文", "٣", "ǅ", "’", " ", "  ", ": ", ". ", ", ", "? ", "(", ") ", "-", "_", "++", "&amp;"),
    *("<i>", "\u00a0", "\t", "\n", "\x1c", "'", '"', "\\", ";", "\u037e", "\u00ad", "\u2028"),
)
texts = made_of(*WORDS) | made_of(*WORDS[:14], ": ", ", ", most=20) | st.text(max_size=8)
names = made_of(
    *("Ola ", "Émile ", "J. ", "J.", "M ", "JM ", "van ", "De ", "Berg", "Li", "Jr", "Sr.", "II"),
    *("Łuk", "Ĳs", "\u017f", "-Wei ", ", ", "Long" + "o" * 38, "2019", " "),
    most=4,
)
STARTS = (
    *("", "", "", "arxiv:", "doi:", "DOI:", "openalex:", "s2:", "pmid:", "corpusid:", "id:", " "),
    *(f"https://{site}/" for site in ("arxiv.org/abs", "arxiv.org", "doi.org", "openalex.org")),
    *("https://example.org/paper/", "https://github.com/a/"),
)
VALUES = (
    *("1902.00098", "1402.00098", "1913.00001", "10.1000/AB.1", "10.1101/2020.01.01.123456"),
    *("10.18653/v1/P18-1205", "10.48550/arXiv.1902.00098", "10.1000/x/pdf", "10.1000/v2"),
    *("W12", "w12", "ab" * 20, "12" * 20, "12" * 12, "42", "007", "", "n/a", "own"),
)
ENDINGS = ("", "", "", "", "", "", "v2", "v1234", ".pdf", "/", ".0", "\n", " ")
spellings = st.tuples(*map(st.sampled_from, (STARTS, VALUES, ENDINGS))).map("".join)
several = settings(max_examples=settings().max_examples * 2)


def lists(values, size=100):
    return st.lists(values, min_size=size // 2, max_size=size)


def test_ids_that_polars_accepts_are_normalised_as_one_by_one():
    written = list(map("".join, product(STARTS, VALUES, ENDINGS)))
    for spelling, usual in zip(written, columns.usual_ids(pl.Series(written)), strict=True):
        assert usual is None or usual == ids.normalise(spelling), spelling


def test_polars_accepts_the_common_spellings_of_ids():
    common = [
        *("1902.00098", "arxiv:1902.00098", "https://arxiv.org/abs/1902.00098v2"),
        *("10.1000/AB.1", "doi:10.1000/AB.1", "https://doi.org/10.1000/AB.1"),
        *("W12", "https://openalex.org/W12", "ab" * 20, "pmid:42", "corpusid:42", "42"),
    ]
    assert columns.usual_ids(pl.Series(common)).to_list() == list(map(ids.normalise, common))


@several
@given(lists(texts))
def test_folding_and_blocks(written):
    assert columns.fold(pl.Series(written)).to_list() == list(map(text.fold, written))
    titles = list(map(text.clean, written))
    assert many.letters_of(titles) == list(map(blocking.letters_of, titles))
    places, found = many.block_names(titles)
    expected = [(n, name) for n, title in enumerate(titles) for name in blocking.block_names(title)]
    assert sorted(zip(places.tolist(), found, strict=True)) == sorted(expected)


lines = texts.map(text.clean).map(lambda line: line or None)
bylines = st.lists(
    st.tuples(names.map(text.clean).filter(bool), made_of("\ts2:1", "", "", most=2)).map("".join),
    max_size=3,
).map("\n".join)
papers = st.tuples(
    st.sampled_from(["arxiv:1902.00098", "arxiv:hep-th/9711200", "doi:10.1/97"]),
    lines,
    st.none() | st.integers(1990, 2020),
    bylines,
    st.none() | lines,
)


@several
@given(lists(papers, 40))
def test_search_terms(some):
    assert many.searched_as(some) == list(map(terms.searched_as, some))


CELLS = {
    "id": spellings,
    "doi": spellings,
    "arxiv": spellings,
    "pmid": spellings,
    "url": spellings,
    "ids": st.sampled_from(["", "", "", "W7 | 10.1000/7"]),
    "title": texts | st.sampled_from(["NA", "'=A1", "T" * 2001]),
    "year": st.sampled_from(["2019", "2019", "", "2,019", "soon"]),
    "date": st.sampled_from(["", "2019-02-03", "March 2020", "1/2/2020", "1200-01-01 10:2019"]),
    "authors": st.lists(names | texts, max_size=3).map("; ".join),
    "venue": texts,
    "abstract": texts,
    "references complete": st.sampled_from(["", "Yes", "no"]),
    "unread": texts,
}


@st.composite
def tables(draw):
    header = ["id", *draw(st.sets(st.sampled_from(list(CELLS)[1:]), min_size=1, max_size=4))]
    rows = draw(lists(st.tuples(*(CELLS[name] for name in header)), 20))
    edges = draw(lists(st.tuples(spellings, spellings), 20))
    if draw(st.booleans()):  # With no line break in a cell, polars also splits the lines.
        rows, edges = ([r for r in said if "\n" not in "".join(r)] for said in (rows, edges))
    return table(",".join(header), rows + rows[:3]), table("citing,cited", edges + edges[:3])


def loaded(store, files):
    graph = citewalk.open(store)
    try:
        sources = graph.load(*files, complete=True).sources
    except citewalk.InvalidInputError as refusal:
        return [str(refusal)]
    every = sorted(item.paper.id for item in graph.influential(limit=1_000).items)
    with SqliteStore(store).read() as reader:
        citers, details = reader.neighbours(every, "citers"), reader.details(every)
        return [
            *sources,
            *(
                (p.id, p, details[p.id], sorted(citers[p.id]))
                for p in reader.papers(every).values()
            ),
        ]


@settings(phases=[Phase.generate])  # Shrinking two loads takes minutes.
@given(tables())
def test_tables(tmp_path_factory, said):
    folder = tmp_path_factory.mktemp("tables")
    files = [folder / "papers.csv", folder / "citations.csv"]
    for file, content in zip(files, said, strict=True):
        file.write_text(content, "utf-8")
    expected = loaded(folder / "rows.db", files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "LARGE_FILE", 0)
        patch.setattr(limits, "PASSAGE_SIZE", 400)
        assert loaded(folder / "columns.db", files) == expected


@pytest.mark.parametrize(("citing", "cited"), [(1, 700), (80, 80)], ids=["many ids", "many ends"])
def test_citations_in_several_batches_make_the_same_graph(
    tmp_path, save, monkeypatch, citing, cited
):
    pairs = [(f"a{a}", f"b{b}") for b in range(cited) for a in range(citing)]
    files = [save("citations.csv", table("citing,cited", pairs))]
    expected = loaded(tmp_path / "one.db", files)
    monkeypatch.setattr(limits, "BATCH_SIZE", 1)
    assert loaded(tmp_path / "several.db", files) == expected


@pytest.mark.parametrize("width", [2, 100, 101])
def test_a_large_table_of_any_width_may_begin_like_a_compressed_file(graph, save, width):
    rows = [(f"x^{n}", "Tides " * 50, *[""] * (width - 2)) for n in range(2_000)]
    header = ",".join(["id", "abstract", *(f"c{n}" for n in range(width - 2))])
    assert graph.load(save("wide.csv", table(header, rows))).added.papers == 2_000


def test_neither_a_question_nor_a_small_load_imports_polars(store, save):
    small = save("small.csv", "citing,cited\na,b\n")
    script = f"""
import sys, citewalk
graph = citewalk.open({str(store)!r})
graph.load({str(small)!r})
print(graph.citers("b").total, "polars" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 False\n"
