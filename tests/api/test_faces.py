"""One question has one JSON body on the command line, over HTTP and in Python."""

import inspect
import json

import pytest
from fastapi.testclient import TestClient

from citewalk import Citewalk
from citewalk.api.catalogue import CATALOGUE, Questions
from citewalk.api.cli import commands
from citewalk.api.declaration import options_of
from citewalk.api.http.routes import is_look_up
from citewalk.api.http.server import create_app
from citewalk.api.mcp.tools import TOOLS
from citewalk.api.present.actions import left_to_choose, words_of
from citewalk.graph.answers.answer import Action
from tests.support import CONVAI2, OPT, all_answers, ask, command_line, notes, url

every_question = pytest.mark.parametrize("question", CATALOGUE, ids=lambda q: q.command)


@pytest.fixture
def http(graph):
    return TestClient(create_app(graph))


@pytest.fixture
def pages(pages, load):
    load(authors="id,authors\n1609.05473,Lantao Yu\n")
    pages.watch("1609.05473")
    load(citer="citing,cited\n2101.00001,1609.05473\n")
    return pages


def names_of(row):
    """What identifies a row, on whichever face: its own id, or else those of its parts."""
    if isinstance(row, str):  # Over MCP, a paper is one line that starts with its id.
        return [row.split()[0]]
    if own := row.get("id") or row.get("name") or row.get("label"):
        return [own]
    parts = (row.get(name) for name in ("paper", "benchmark", "first", "second"))
    return [name for part in (*parts, *row.get("nodes", ())) if part for name in names_of(part)]


def rows_of(body):
    """The answer's lists of rows, by their fields' names."""
    lists = {name: rows for name, rows in body.items() if isinstance(rows, list) and rows}
    return {
        name: [names_of(row) for row in rows]
        for name, rows in lists.items()
        if name in ("items", "paths", "records", "papers", "suggested", "reported")
    }


@every_question
def test_every_face_gives_the_same_rows_in_the_same_order(pages, cli, http, question, monkeypatch):
    body = ask(pages, question, question.example).model_dump(mode="json")
    words = command_line(question, question.example)
    assert body.get("total", 1) > 0
    assert http.get(url(question, question.example)).json() == body
    assert json.loads(cli(*words, "--json").stdout) == body

    text, _ = TOOLS[question.name].run(pages, {**question.example, "evidence": True})
    over_mcp = rows_of(json.loads(text))
    assert over_mcp == rows_of(body)

    printed = []
    monkeypatch.setattr(commands, "show", lambda answer, *_: printed.append(answer))
    cli(*words)
    assert [answer.model_dump(mode="json") for answer in printed] == [body]


@every_question
def test_the_terminal_keeps_the_order_of_the_rows(pages, cli, question):
    answer = ask(pages, question, question.example)
    shown = cli(*command_line(question, question.example), "--verbose", COLUMNS="900").stdout
    assert all(note in shown for note in notes(answer))
    assert len(shown.splitlines()) > len(answer.advice) + len(answer.taken_for) + 1
    rows = rows_of(answer.model_dump(mode="json")).get("items", [])
    firsts = [row[0] for row in rows if shown.count(f"{row[0]} ") == 1]
    assert firsts == sorted(firsts, key=lambda name: shown.index(f"{name} "))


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
    assert [{name: call[name] for name in values} for call in calls] == [values] * (len(routes) + 1)


@every_question
def test_every_limit_holds_on_every_face(pages, cli, http, question):
    for option in (option for option in question.options if option.about.within):
        lowest, highest = option.about.within
        for value, status in ((lowest - 1, 422), (lowest, 200), (highest, 200), (highest + 1, 422)):
            values = {**question.example, option.name: value}
            assert http.get(url(question, values)).status_code == status
            assert cli(*command_line(question, values)).exit_code == (0 if status == 200 else 2)


@pytest.mark.parametrize(
    ("route", "named"),
    [
        ("/api/v1/stats?limit=3", "“limit”"),
        ("/api/v1/influential?untill=2020", "Perhaps you mean “until”"),
        ("/reports/origins?benchmark=aggregate&fromat=csv", "Perhaps you mean “format”"),
        ("/api/v1/influential?year=2019&since=2021", "not both"),
        ("/api/v1/search?q=OPT&sort=worst", "sort"),
    ],
)
def test_no_parameter_is_ignored(pages, http, route, named):
    response = http.get(route)
    assert (response.status_code, named in response.text) == (422, True)


@every_question
def test_the_server_takes_a_questions_cost_from_its_declaration(question):
    assert is_look_up(url(question, question.example).partition("?")[0]) == question.is_look_up


def test_reports_honour_their_questions_options(pages, http):
    citing = "/reports/results-citing?paper=ConvAI2&format=csv"
    assert http.get(f"{citing}&task=Dialogue Generation").text.count("OPT,") == 3
    assert http.get(f"{citing}&task=Language Generation").text.count("OPT,") == 0
    page = http.get("/reports/results-citing?paper=ConvAI2&format=html&task=dialogue")
    assert "3 results on Dialogue Generation" in page.text
    origins = "/reports/origins?benchmark=aggregate&format=csv"
    assert OPT in http.get(origins).text
    assert OPT not in http.get(f"{origins}&inferred=false").text


def test_an_action_names_a_method_and_its_arguments(pages, cli):
    bodies = all_answers(pages, [OPT, CONVAI2, "PALM"]).values()
    advice = [piece for body in bodies if "advice" in body for piece in body["advice"]]
    actions = [piece["action"] for piece in advice if piece["action"]]
    assert {action["command"] for action in actions} >= {"fetch", "same", "path", "results-citing"}
    for action in actions:
        options = options_of(getattr(Citewalk, action["command"].replace("-", "_")))
        assert action["arguments"].keys() <= {option.name for option in options}
    for action in {str(a): Action(**a) for a in actions}.values():
        if action.command in ("fetch", "load"):  # These ask a service.
            continue
        assert left_to_choose(action) or cli(*words_of(action)).exit_code == 0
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
