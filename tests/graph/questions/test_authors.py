"""Which authorships are taken for one person, and the impact of that person's papers."""

import json

import pytest

from citewalk import AmbiguousError, InvalidInputError, NotFoundError
from tests.support import advice_of, codes, numbers_in, table

ORCID, OTHER = "0000-0002-1825-0097", "0000-0001-5109-3700"


@pytest.fixture
def written(load):
    def written(*bylines, **more):
        rows = [(f"p{number}", byline, 2010 + number % 10) for number, byline in enumerate(bylines)]
        load(papers=table("id,authors,year", rows), **more)

    return written


def numbers(answer):
    return sorted(int(item.paper.id.removeprefix("id:p")) for item in answer.items)


def work(number, *authors):
    people = [{"author": {"display_name": n, "id": i, "orcid": o}} for n, i, o in authors]
    return {"id": f"https://openalex.org/W{number}", "title": f"W {number}", "authorships": people}


def test_an_initial_joins_only_by_evidence_and_is_marked(graph, written):
    written(
        "Jo Marsh; Kai Brin",
        "J. Marsh; K. Brin",
        "J. Marsh; Min Cho",
        "Jo Marsh",
        "J Marsh",
        citations="citing,cited\np4,p0\n",
    )
    found = graph.author("Jo Marsh")
    assert {item.paper.id: item.reason for item in found.items} == {
        "id:p0": None,
        "id:p1": "it says “J. Marsh”, and shares 1 co-author",
        "id:p3": None,
        "id:p4": "it says “J Marsh”, and cites their work",
    }
    assert numbers_in(found, "initials-left-out") == [1]
    assert [(other.name, other.papers) for other in found.coauthors] == [("Kai Brin", 2)]
    assert numbers(graph.author("Jo Marsh", inferred=False)) == [0, 3]


def test_an_initial_that_fits_two_people_joins_neither_and_asking_for_it_lists_them(graph, written):
    written("Jo Marsh; Kai Brin", "Jim Marsh; Kai Brin", "J. Marsh; Kai Brin")
    assert numbers(graph.author("Jo Marsh")) == [0]
    for name in ("J. Marsh", "Marsh"):
        with pytest.raises(AmbiguousError) as error:
            graph.author(name)
        assert {choice.id for choice in error.value.candidates} == {"Jo Marsh", "Jim Marsh"}
    with pytest.raises(NotFoundError) as error:
        graph.author("Joe Marsh")
    assert error.value.candidates[0].id == "Jo Marsh"


@pytest.mark.parametrize(
    "typed",
    ["Éva-Li van Dahl", "evali dahl", "van Dahl, Eva-Li", "DAHL EVALI", "E.-L. van Dahl", "Dahl E"],
)
def test_a_name_is_found_however_it_is_typed(graph, written, typed):
    written("Éva-Li van Dahl", "Eva-Li Van Dahl")
    assert numbers(graph.author(typed)) == [0, 1]


def test_other_middle_initials_and_longer_names_are_other_people(graph, written):
    written("Jo A. Marsh; Kai Brin", "Jo B. Marsh; Kai Brin", "Joanna Marsh; Kai Brin")
    assert numbers(graph.author("Jo A. Marsh")) == [0]
    assert len(graph.author("Jo Marsh").people) == 2


def test_a_common_name_is_said_to_be_several_people_each_ready_to_paste(graph, written, cli):
    crowd = [f"Min Family{n}; Given{n} Cho" for n in range(300)]
    written(
        "Min Cho; Ola Ade", "Min Cho; Ola Ade", "Min Cho; Kai Brin", "Min Cho; Eva Dahl", *crowd
    )
    found = graph.author("Min Cho")
    assert (found.total, found.advice[0].code) == (4, "several-people")
    assert [numbers(graph.author(person.id)) for person in found.people] == [[0, 1], [2], [3]]
    assert found.people[0].id in cli("author", "Min", "Cho").stdout
    with pytest.raises(AmbiguousError) as error:
        graph.impact(author="Min Cho")
    assert len(graph.impact(author=[c.id for c in error.value.candidates[:2]]).papers) == 3


def test_ids_join_spellings_and_two_orcids_keep_namesakes_apart(graph, load):
    brin = ("Kai Brin", None, None)
    works = [
        work(1, ("Jo Marsh", "https://openalex.org/A1", f"https://orcid.org/{ORCID}"), brin),
        work(2, ("J. Marsh", "https://openalex.org/A1", None)),
        work(3, ("Jo Marsh", "https://openalex.org/A2", OTHER), brin),
        work(4, ("Jo Marsh-Lund", "https://openalex.org/A1", ORCID)),
    ]
    load(works=json.dumps(works))
    for name in (
        ORCID,
        f"https://orcid.org/{ORCID}",
        "A1",
        "Jo Marsh@openalex:W1",
        "Jo Marsh-Lund",
    ):
        found = graph.author(name)
        assert [item.paper.title for item in found.items] == ["W 1", "W 2", "W 4"], name
        assert not any(item.inferred for item in found.items)
    assert found.ids == [f"orcid:{ORCID}", "openalex:A1"]
    assert [person.id for person in graph.author("Jo Marsh").people] == [
        f"orcid:{ORCID}",
        f"orcid:{OTHER}",
    ]


def test_an_id_stays_with_its_author_when_another_source_spells_the_byline_better(graph, load):
    said = {
        "paperId": "a" * 40,
        "externalIds": {"ArXiv": "2001.00001"},
        "title": "Tides",
        "authors": [{"authorId": "77", "name": "J. Marsh"}],
    }
    load(service=json.dumps([said]), papers="id,authors\n2001.00001,Jo Marsh; Kai Brin\n")
    assert graph.paper("2001.00001").author_ids == {"Jo Marsh": ["s2:77"]}
    assert graph.author("s2:77").name == "Jo Marsh"


@pytest.fixture
def career(graph, written):
    rows = [("T", "D", "F1", 9 - n, f"M{n}", f"p{n}") for n in range(5)]
    written(
        *("Jo Marsh; Kai Brin", "Jo Marsh", "K. Brin", "Min Cho", ""),
        citations="citing,cited\np1,p0\np2,p0\np3,p0\np3,p1\np4,p1\n",
        results=table("task,dataset,metric,value,method,paper", rows),
    )
    return graph


def test_an_author_has_citers_by_year_own_results_and_those_that_cite_them(career):
    found = career.author("Jo Marsh")
    assert [(i.paper.id, i.citers, i.results) for i in found.items] == [
        ("id:p0", 3, 1),
        ("id:p1", 2, 1),
    ]
    assert [(year.year, year.citers) for year in found.citers_by_year] == [
        (y, 1) for y in range(2011, 2015)
    ]
    assert (found.citers, found.results, found.resting) == (4, 2, 0)
    assert [(r.method, r.rank, r.evidence.nodes[-1].id) for r in found.best_results] == [
        ("M2", 3, "id:p0"),
        ("M3", 4, "id:p0"),
        ("M4", 5, "id:p1"),
    ]


def test_impact_counts_each_citer_once_for_several_papers_or_their_author(career, cli):
    several, by_author = career.impact("p0", "p1"), career.impact(author="Jo Marsh")
    assert (several.citers, several.results, several.papers[0].paper.id) == (4, 4, "id:p0")
    assert (by_author.items, by_author.citers_by_year) == (several.items, several.citers_by_year)
    assert json.loads(cli("impact", "p0", "p1", "--json").stdout) == several.model_dump(mode="json")
    with pytest.raises(InvalidInputError, match="Give a paper or an author"):
        career.impact()


def test_self_citations_can_be_left_out_and_the_report_says_what_it_cannot_show(career, cli):
    found = career.impact(author="Jo Marsh", self_citations=False)
    assert (found.citers, [result.method for result in found.best_results]) == (2, ["M3", "M4"])
    assert numbers_in(found, "self-citations") == [2, 2, 1]  # Citers, results, unknown bylines.
    report = cli(
        "impact", "--author", "Jo Marsh", "--no-self-citations", "--format", "markdown"
    ).stdout
    for part in (
        "cited by 2 loaded papers",
        "without self-citations",
        "| 2013 | 1 | 1 |",
        "does not show",
    ):
        assert part in report


def test_one_misprinted_doi_does_not_give_a_paper_anothers_citers(graph, save):
    entries = {
        "2101.00001": "Kai Brin.\n\\newblock Binary weights for small machines.\n"
        "\\newblock arXiv:1602.00001, 2016. doi:10.1000/deep.1",
        "2101.00002": "Jo Marsh.\n\\newblock Residual learning of coastal images.\n"
        "\\newblock 2016. doi:10.1000/deep.1",
    }
    for name, entry in entries.items():
        graph.load(
            save(
                f"{name}.bbl",
                f"\\begin{{thebibliography}}{{1}}\n\\bibitem{{a}}\n{entry}\n\\end{{thebibliography}}",
            )
        )
    assert [item.paper.id for item in graph.author("Jo Marsh").items] == ["doi:10.1000/deep.1"]
    assert graph.paper("1602.00001").citers == 1
    assert graph.same("1602.00001", "10.1000/deep.1").added.papers == -1


@pytest.mark.parametrize(
    ("asked", "other"),
    [
        ("Geoff Marsh", "Geoffrey Marsh"),
        ("Juergen Berg", "Jürgen Berg"),
        ("Fei Cho", "Cho Fei"),
        ("Jo Le Dahl", "Jo LeDahl"),
    ],
)
def test_another_spelling_with_a_shared_coauthor_is_pointed_out(graph, written, asked, other):
    written(f"{asked}; Kai Brin", f"{other}; Kai Brin")
    hint = advice_of(graph.impact(author=asked), "other-spelling")
    assert other in hint.finding
    assert len(graph.impact(**hint.action.arguments).papers) == 2


def test_stroked_letters_particles_and_one_stray_namesake_split_no_one(graph, written):
    written("Łukasz van der Berg", *["Lukasz A. van der Berg"] * 9, "Lukasz B. van der Berg")
    for name in ("Lukasz van der Berg", "van der Berg"):
        found = graph.author(name)
        assert (found.total, found.people, bool(found.taken_for[0].runner_up)) == (10, [], True)


def test_a_byline_that_most_lists_cut_short_is_taken_from_one_that_goes_on(graph, save):
    names = [f"Ola Name{letter}" for letter in "abcdefghijklmn"]
    for number, listed in enumerate((names[:10], names[:10], names)):
        entry = f"{', '.join(listed)}.\n\\newblock Scaling up the tides.\n"
        entry += "\\newblock arXiv:2204.00001, 2022.\n\\end{thebibliography}"
        graph.load(
            save(
                f"2301.0000{number}.bbl",
                f"\\begin{{thebibliography}}{{1}}\n\\bibitem{{a}}\n{entry}",
            )
        )
    assert graph.paper("2204.00001").authors == names


def test_a_value_of_the_wrong_type_is_named(graph):
    for wrong in (
        lambda: graph.impact(["a", "b"]),
        lambda: graph.author(None),
        lambda: graph.map("a", size="9"),
    ):
        with pytest.raises(InvalidInputError, match="must be"):
            wrong()


def test_an_answer_says_when_the_limit_on_bylines_cuts_it(graph, load, monkeypatch):
    load(papers="id,title,authors\n" + "".join(f"{n},Reef {n},Ines Holt\n" for n in range(5)))
    for most, is_cut in ((5, False), (3, True)):
        monkeypatch.setattr("citewalk.graph.limits.BYLINES", most)
        for answer in (graph.author("Ines Holt"), graph.impact(author="Ines Holt")):
            assert ("bylines-cut" in codes(answer)) == is_cut
