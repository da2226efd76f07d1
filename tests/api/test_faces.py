"""One question has one JSON body on the command line, over HTTP and in Python."""

import inspect
import json

import pytest
from fastapi.testclient import TestClient

from citewalk import Citewalk, InvalidInputError
from citewalk.api.catalogue import CATALOGUE, Questions
from citewalk.api.declaration import options_of
from citewalk.api.http.server import create_app
from tests.support import CONVAI2, OPT, all_answers, ask, command_line, says, url

every_question = pytest.mark.parametrize("question", CATALOGUE, ids=lambda q: q.command)


@pytest.fixture
def http(graph):
    return TestClient(create_app(graph))


@pytest.fixture
def pages(pages, load):
    load(authors="id,authors\n1609.05473,Lantao Yu\n")
    return pages


@every_question
def test_the_faces_agree(pages, cli, http, question):
    body = ask(pages, question, question.example).model_dump(mode="json")
    words = command_line(question, question.example)
    assert body.get("total", 1) > 0
    assert http.get(url(question, question.example)).json() == body
    assert json.loads(cli(*words, "--json").stdout) == body
    assert body["notes"] == [advice["text"] for advice in body["advice"]]
    shown = cli(*words).stdout
    assert all(note in shown for note in body["notes"])
    assert len(shown.splitlines()) > len(body["notes"]) + len(body["taken_for"]) + 1


def stand_in(monkeypatch, question, method):
    for owner in (Citewalk, Questions):
        monkeypatch.setattr(owner, question.name, method)


def unusual_value(option, number):
    if option.type is bool:
        return not option.default
    if option.type in (int, int | None):
        lowest, highest = option.about.within or (0, 100)
        return min(lowest + 7 + number, highest)
    if option.choices:
        return option.choices[-1]
    return [f"{option.name} 1", f"{option.name}=2"] if option.type == list[str] else option.name


@every_question
def test_every_option_reaches_the_question_from_every_face(pages, cli, http, question, monkeypatch):
    values = {o.name: unusual_value(o, number) for number, o in enumerate(question.options)}
    answer, method, calls = (
        ask(pages, question, question.example),
        getattr(Citewalk, question.name),
        [],
    )

    def spy(*arguments, **named):
        _, *given = inspect.signature(method).bind(*arguments, **named).arguments.items()
        calls.append({name: list(v) if isinstance(v, tuple) else v for name, v in given})
        return answer

    stand_in(monkeypatch, question, spy)
    routes = [None, f"/reports/{question.command}"] if question.report else [None]
    assert {http.get(url(question, values, route)).status_code for route in routes} == {200}
    assert cli(*command_line(question, values)).exit_code == 0
    assert calls == [values] * (len(routes) + 1)


@every_question
def test_every_limit_holds_on_every_face(pages, cli, http, question):
    for option in (option for option in question.options if option.about.within):
        lowest, highest = option.about.within
        for value, status in ((lowest - 1, 422), (lowest, 200), (highest, 200), (highest + 1, 422)):
            values = {**question.example, option.name: value}
            assert http.get(url(question, values)).status_code == status
            assert cli(*command_line(question, values)).exit_code == (0 if status == 200 else 2)


@every_question
def test_people_get_the_best_first_and_programs_the_released_order(
    pages, cli, http, question, monkeypatch
):
    answer, calls = ask(pages, question, question.example), []
    stand_in(monkeypatch, question, lambda *_, **named: calls.append(named) or answer)
    cli(*command_line(question, question.example))
    cli(*command_line(question, question.example), "--json")
    http.get(url(question, question.example))
    options = [option for option in question.options if not option.is_positional]
    people, *programs = ([call.get(o.name, o.default) for o in options] for call in calls)
    assert people == [option.default_for_people for option in options]
    assert programs == [[option.default for option in options]] * 2


def test_an_unknown_parameter_is_named_and_an_unknown_choice_refused(pages, http):
    [note] = http.get("/api/v1/stats?limit=3").json()["notes"]
    assert "“limit” is unknown" in note
    assert (
        "Perhaps you mean “until”"
        in http.get("/api/v1/influential?untill=2020").json()["notes"][-1]
    )
    assert "is unknown" not in http.get("/reports/origins?benchmark=aggregate&format=markdown").text
    with pytest.raises(InvalidInputError, match="sort must be one of weight, best"):
        pages.search("OPT", sort="worst")


def test_reports_honour_their_questions_options(pages, http):
    citing = "/reports/results-citing?paper=ConvAI2&format=csv"
    assert http.get(f"{citing}&task=Dialogue Generation").text.count("OPT,") == 3
    assert http.get(f"{citing}&task=Language Generation").text.count("OPT,") == 0
    page = http.get("/reports/results-citing?paper=ConvAI2&format=html&task=dialogue")
    assert "3 results on Dialogue Generation" in page.text
    origins = "/reports/origins?benchmark=aggregate&format=csv"
    assert OPT in http.get(origins).text
    assert OPT not in http.get(f"{origins}&inferred=false").text


def test_a_year_of_zero_is_no_filter_and_a_contradicted_range_is_named(pages, http):
    assert http.get("/api/v1/influential?year=0").json()["total"] == pages.influential().total
    assert says(pages.influential(year=2019, since=2021), "outside the range")


def test_an_action_names_a_method_and_its_arguments(pages):
    bodies = all_answers(pages, [OPT, CONVAI2, "PALM"]).values()
    advice = [piece for body in bodies if "advice" in body for piece in body["advice"]]
    actions = [piece["action"] for piece in advice if piece["action"]]
    assert {action["command"] for action in actions} >= {"fetch", "same", "path", "results-citing"}
    for action in actions:
        options = options_of(getattr(Citewalk, action["command"].replace("-", "_")))
        assert action["arguments"].keys() <= {option.name for option in options}
    assert not [p["finding"] for p in advice if "citewalk " in p["finding"] or "--" in p["finding"]]


def test_following_an_action_gives_what_its_advice_promised(pages):
    [more] = (piece for piece in pages.results_citing("OPT").advice if piece.code == "more-by-use")
    assert "3 results" in more.finding
    assert pages.results_citing(**more.action.arguments).total == 3


@pytest.mark.parametrize(
    ("command", "route", "exit_code", "status"),
    [
        ("show nothing", "papers/nothing", 3, 404),
        ("origins generation", "benchmarks/generation/origins", 3, 409),
        ("results-citing OPT --depth 0", "papers/OPT/citing-results?depth=0", 2, 422),
        ("results-citing OPT --via luck", "papers/OPT/citing-results?via=luck", 2, 422),
        ("citers OPT --limit -1", "papers/OPT/citers?limit=-1", 2, 422),
    ],
)
def test_failures_follow_the_contract(pages, cli, http, command, route, exit_code, status):
    result, response = cli(*command.split()), http.get(f"/api/v1/{route}")
    assert (result.exit_code, result.stdout, response.status_code) == (exit_code, "", status)
    assert result.stderr.startswith("Error: ")
    for candidate in response.json()["candidates"]:
        assert candidate["id"] in result.stderr


def test_without_a_store(cli, http):
    assert (cli("stats").exit_code, http.get("/api/v1/stats").status_code) == (4, 503)


@pytest.mark.parametrize(
    "name",
    [
        "10.48550/arXiv.1902.00098",
        "https://arxiv.org/abs/1902.00098v2",
        "10.48550%2Farxiv.1902.00098",
    ],
)
def test_a_name_in_a_route_may_hold_slashes(pages, http, name):
    assert http.get(f"/api/v1/papers/{name}").json()["id"] == CONVAI2
    assert http.get(f"/api/v1/papers/{name}/citers").json()["total"] == 30


def test_the_api_only_reads_and_types_every_answer(http):
    for path, route in http.get("/openapi.json").json()["paths"].items():
        verb = "post" if path == "/api/v1/reviews" else "get"
        assert list(route) == [verb]
        assert "$ref" in route[verb]["responses"]["200"]["content"]["application/json"]["schema"]
