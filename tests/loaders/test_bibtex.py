"""BibTeX as BibTeX and biber read it."""

import pytest

from citewalk import InvalidInputError
from tests.support import finding, numbers_in

STRINGS = '@string{and = " and "}\n@string{hc = "Harbour Conference"}\n'
PEOPLE = '@string{Ade = "Ola Ade"}\n@string{pair = ADE #and# {Brin, Kai}}\n'
PARENT = "@proceedings{p, title = hc, year = 2012, doi = {10.1000/volume}}\n"
CHILD = '@inproceedings{c, author = pair, title = "Counting " # "Boats", crossref = {P}}\n'


def entry(fields, key="k", kind="article"):
    return f"@{kind}{{{key},\n{fields}\n}}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"all": STRINGS + PEOPLE + CHILD + PARENT},
        {"a": CHILD, "b": PEOPLE, "c": PARENT, "d": STRINGS},
    ],
)
def test_strings_and_crossrefs_hold_across_a_load(graph, load, files):
    loaded = load(**files)
    paper = graph.paper("Counting Boats")
    assert (paper.authors, paper.year) == (["Ola Ade", "Kai Brin"], 2012)
    assert (paper.venue, loaded.stats.papers) == ("Harbour Conference", 2)
    assert not any(source.problems for source in loaded.sources)


def test_what_no_file_defines_is_reported(graph, load, save):
    text = CHILD + entry("title = {Tides}, journal = JMLR")
    loaded = load(library=text)
    reasons = " ".join(problem.reason for problem in loaded.sources[0].problems)
    assert "“P” of its crossref" in reasons
    assert "the @string “pair”" in reasons
    assert (graph.paper("Counting Boats").authors, graph.paper("Tides").venue) == ([], "JMLR")
    assert "@string" in finding(loaded, "about-file")
    assert numbers_in(loaded, "about-file") == [1]
    with pytest.raises(InvalidInputError, match="strict"):
        graph.load(save("strict.bib", text), strict=True)


def test_a_string_is_what_it_was_when_it_was_used(graph, load):
    load(library="".join(f"@string{{t = {{{t}}}}}\n" + entry("title = t") for t in ("One", "Two")))
    assert [graph.paper(title).title for title in ("One", "Two")] == ["One", "Two"]


@pytest.mark.parametrize("last", ["s0 # s0", "{x}"])
def test_strings_that_never_end_cost_only_their_field(load, last):
    doubling = "".join(f"@string{{s{n} = s{n + 1} # s{n + 1}}}\n" for n in range(60))
    loaded = load(library=f"{doubling}@string{{s60 = {last}}}\n" + entry("title={T}, author=s0"))
    assert "circle" in loaded.sources[0].problems[0].reason


@pytest.mark.parametrize(
    "text",
    [
        entry("title = {Tides}, % checked, twice\n year = 2016, % = {\n doi = {10.1000/a_1}"),
        entry("title = {Tides}\n year = {2016}\n doi = {10.1000/a_1}"),
        entry(r"title={Tides}, file={C:\papers\}, date={2016/2018}, doi={10.1000/a\_1}"),
        entry(r"title={$\textsf{Tides}$}, year=2016, doi={10.1000/a$\backslash$_1}"),
        entry("title={Tides}, funding_text 1={x}, year={2016}, doi={10.1000/a_1}", "van der B,T16"),
        entry('title="Tides", year={in press}, date=2016-03, pages=1--9, doi=10.1000/a_1'),
        entry(r"title={Tides}, year={{\noopsort{1999c}}2016}, doi={doi: 10.1000/a_1}", "k, % a, b"),
        "@comment{\n@misc{x, title={Out}}\n}\n"
        "@misc(k, title={Tides}, year=2016, doi={10.1000/a_1})",
    ],
)
def test_entries_as_people_and_programs_write_them(graph, load, text):
    loaded = load(library=text)
    paper = graph.paper("10.1000/a_1")
    assert (paper.title, paper.year, loaded.stats.papers) == ("Tides", 2016, 1)
    assert not loaded.sources[0].problems


def test_a_percent_sign_in_a_value_is_text(graph, load):
    load(library=entry("title={Fuel falls by 40\n  % in calm seas}, doi={10.1000/a}"))
    assert graph.paper("10.1000/a").title == "Fuel falls by 40 % in calm seas"


def test_a_brace_too_many_loses_no_field_silently(load):
    loaded = load(library=entry("title={Tides}},\n year=2016") + entry("title={Boats}"))
    assert (loaded.stats.papers, loaded.sources[0].skipped) == (1, 1)


@pytest.mark.parametrize(
    ("field", "names"),
    [
        ("Berg, Jr., Ola and van den Dahl, Eva", ["Ola Berg Jr.", "Eva van den Dahl"]),
        ("{Harbour Research, Tide Team} AND others", ["Harbour Research, Tide Team"]),
        (r"M{\"u}ller, K.\,L. and Ade, Ola, III", ["K. L. Müller", "Ola Ade III"]),
        ("Ola Ade, Kai Brin, Min Cho", ["Ola Ade", "Kai Brin", "Min Cho"]),
        ("Ola Ade and\n % Kai Brin and\n Min Cho", ["Ola Ade", "Min Cho"]),
    ],
)
def test_names_come_as_given_and_survive_an_export(graph, load, field, names):
    load(library=entry(f"title={{Tides}}, author={{{field}}}"))
    assert graph.paper("Tides").authors == names
    load(library=graph.export(format="bibtex"))
    assert graph.paper("Tides").authors == names


@pytest.mark.parametrize("doi", ["10.3115/v1/D14-1999", "10.1007/978-3-030-00001-1_28"])
def test_a_doi_is_exported_as_it_was_given(graph, load, tmp_path, doi):
    load(library=entry(f"title={{Tides}}, doi={{{doi}}}"))
    graph.export(tmp_path / "tables")
    graph.unload(tmp_path / "library.txt")
    graph.load(tmp_path / "tables")
    assert f"doi = {{{doi}}}" in graph.export(format="bibtex")


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("book", "subtitle={Breakwaters}", "subtitle={Dredging}"),
        (
            "article",
            "journal={A}, pages=1, author={Wang, Jing}",
            "journal={B}, pages=9, author={Wang, Risheng}",
        ),
        ("book", "title={Tides in C}", "title={Tides in C++}"),
        ("book", "volume=1", "volume=2"),
        ("article", "journal={J}, pages={1--2}", "journal={J}, pages={81--82}"),
    ],
)
def test_parts_of_one_title_are_works_of_their_own(load, kind, one, other):
    same = "title={Harbour Engineering}, author={Ade, Ola}, year=2019"
    text = entry(f"{one}, {same}", "a", kind) + entry(f"{other}, {same}", "b", kind)
    assert load(library=text).stats.papers == 2


def test_a_chapter_is_not_its_book(load):
    book = entry("title={Northern Lighthouses}, date=2001", "a", "collection")
    chapter = "title={On Northern Lighthouses}, booktitle={Northern Lighthouses}, date=2001"
    assert load(library=book + entry(chapter)).stats.papers == 2


def test_a_macro_of_the_preamble_is_expanded(graph, load):
    preamble = '@preamble{"\\newcommand{\\sys}{\\textsc{Sonar}}"}\n'
    load(library=preamble + entry(r"title={\sys: Mapping reefs}, doi={10.1000/a}"))
    assert graph.paper("10.1000/a").title == "Sonar: Mapping reefs"
