"""The explorer as plain HTML, which is what a reader without JavaScript gets."""

import html
import re
import shlex

import pytest
from fastapi.testclient import TestClient

from citewalk.api.catalogue import Questions
from citewalk.api.http.server import create_app
from citewalk.graph.stores.neo4j.address import Address
from tests import landscape
from tests.landscape import BOARD
from tests.services import A, B
from tests.support import CONVAI2, OPT, table

HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(1)> {{ 7*7 }}'


@pytest.fixture
def http(graph):
    return TestClient(create_app(graph))


@pytest.fixture
def field(graph, tmp_path):
    graph.load(*landscape.write(tmp_path))
    return graph


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def link(response, text):
    return html.unescape(re.search(rf'<a href="([^"]+)"[^>]*>{text}', response.text)[1])


def crawl(http, each=6):
    """Follow the links from the home page, but fetch only `each` addresses of one pattern."""
    waiting, pages, shapes = ["/", "/search?q=script"], {}, []
    while waiting:
        path = waiting.pop(0)
        shape = (
            re.sub(r"=[^&]*|(?<=s/)[^/?]*(?<!v1)", "", path)
            if "/reports" not in path
            else re.sub(r"=[^&]*", "", path)
        )
        if path in pages or shapes.count(shape) >= each:
            continue
        shapes.append(shape)
        pages[path] = response = http.get(path)
        assert response.status_code == 200, path
        if "html" in response.headers["content-type"] and path != "/docs":
            assert "default-src 'none'" in response.headers["content-security-policy"]
            assert 'href="/docs"' in response.text
            links = map(html.unescape, re.findall(r'href="([/?][^"#]*)', response.text))
            waiting += [link if link[0] == "/" else path.partition("?")[0] + link for link in links]
    return pages


def test_every_link_leads_somewhere(pages, http):
    reached = {re.sub(r"^(/(api/v1/|reports/)?[\w-]*).*", r"\1", path) for path in crawl(http)}
    assert reached >= {
        "/papers",
        "/benchmarks",
        "/methods",
        "/paths",
        "/sources",
        "/reports/origins",
        "/reports/map",
        "/tasks",
    }


def test_loaded_text_is_escaped_and_only_web_addresses_are_links(graph, load, http):
    script = "javascript:alert(1)"
    row = (*[HOSTILE] * 5, "a/../b?c#d", script, HOSTILE, script, 2020)
    load(
        papers=table("id,title,authors,venue,abstract", [(script, *[HOSTILE] * 4)]),
        citations=table("citing,cited", [("a/../b?c#d", script)]),
        results=table("task,dataset,metric,value,method,paper,origin,config,code,date", [row]),
    )
    texts = [r.text for r in crawl(http).values() if "<main" in r.text]
    assert sum(HOSTILE in html.unescape(text) for text in texts) > 8
    assert not any(re.search('<script>|<img|href="javascript', text) for text in texts)


def test_an_unknown_or_ambiguous_name_gets_a_helpful_page(pages, http):
    unknown, ambiguous = http.get("/papers/Open Pre-trained"), http.get("/benchmarks/generation")
    assert (unknown.status_code, ambiguous.status_code) == (404, 409)
    assert f'href="/papers/{OPT}"' in unknown.text
    assert ambiguous.text.count('href="/benchmarks/') == 3
    assert "from=benchmark%3Adialogue" in http.get("/paths?from=benchmark:generation&to=OPT").text


def test_an_empty_store_shows_how_to_load(http):
    assert " load FILE_OR_FOLDER" in http.get("/").text


def test_pages_link_to_the_neo4j_browser_when_there_is_one(pages):
    http = TestClient(create_app(pages, Address("neo4j://graph.example:7687", password="s3cret")))
    for path in ("/papers/OPT", "/benchmarks/Cornell", "/paths?from=OPT&to=ConvAI2"):
        assert "http://graph.example:7474/browser/?" in http.get(path).text
        assert "s3cret" not in http.get(path).text


def test_a_page_words_advice_as_a_link(pages, http):
    text = html.unescape(http.get(f"/papers/{OPT}").text)
    [link] = re.findall(r'<a href="([^"]+)">Include them', text)
    assert "--via" not in text
    assert "3 results cite or use it" in http.get(link).text


@pytest.mark.parametrize("name", ["dialogue  model", "dialogue " + "x" * 90])
def test_choices_replace_the_end_of_a_path_that_was_not_found(pages, http, name):
    text = html.unescape(http.get("/paths", params={"from": "OPT", "to": name}).text)
    assert set(re.findall(r'<li><a href="\?from=([^&]+)&to=', text)) == {"OPT"}


def test_a_page_is_of_one_state_though_a_write_comes_between_its_questions(
    pages, http, load, monkeypatch
):
    before, citers = http.get(f"/papers/{CONVAI2}").text, Questions.citers

    def after_a_write(*arguments, **options):
        load(more=f"citing,cited\nnew,{CONVAI2}\n")
        return citers(*arguments, **options)

    monkeypatch.setattr(Questions, "citers", after_a_write)
    assert http.get(f"/papers/{CONVAI2}").text == before
    assert http.get(f"/papers/{CONVAI2}").text != before


def test_no_guesses_holds_for_the_whole_page(pages, http):
    assert "3 results cite or use it" in words(http.get(f"/papers/{CONVAI2}"))
    page = http.get(f"/papers/{CONVAI2}?inferred=false")
    assert "0 results cite or use it" in words(page)
    assert "0 results cite it, without guesses" in words(page)
    assert "inferred=false" in link(page, "Open the map")


def test_the_map_and_its_panel_read_without_a_script(field, http):
    page = http.get(link(http.get("/papers/Keystone"), "Open the map"))
    chosen = http.get(link(page, "On ").partition("#")[0])
    assert "Its path to the centre" in words(chosen)
    assert re.search(r'class="dot [^"]*selected', chosen.text)


def test_a_paper_shows_its_own_results_each_leading_to_its_row(field, http):
    last = field.leaderboard(BOARD).items[-1]
    address = link(http.get(f"/papers/{last.paper.id}"), "Tide Forecasting on Harbours")
    assert address.endswith(f"#r-{last.id}")
    assert f'id="r-{last.id}"' in http.get(address.partition("#")[0]).text


def test_a_filter_outlives_a_change_of_metric_and_the_rest_says_that_it_ignores_it(field, http):
    page = http.get(f"/benchmarks/{BOARD}?where=Params<30M&offset=20")
    assert "the filters do not apply" in words(page)
    assert "offset=20" in re.findall(r'href="([^"]+)">JSON', page.text)[0]
    by_size = http.get(f"/benchmarks/{BOARD}" + link(page, "Params").partition("#")[0])
    assert "21 results with Params<30M, by Params" in words(by_size).replace(" < ", "<")
    assert "on a log scale" in words(by_size)
    assert {"1M", "10M", "1B"} <= set(words(by_size).split())


def test_rows_can_be_ordered_by_date(field, http):
    dates = re.findall(
        r'class="tight soft">([\d-]+)<', http.get(f"/benchmarks/{BOARD}?order=-date").text
    )
    assert (len(dates), dates) == (20, sorted(dates, reverse=True))


@pytest.mark.parametrize(
    ("address", "said", "still"),
    [
        (f"/benchmarks/{BOARD}?where=nonsense", "nonsense", "36 results"),
        (f"/benchmarks/{BOARD}?since=soon&metric=Params", "“soon” is not a date", "by Params"),
        (f"/benchmarks/{BOARD}?metric=Luck", "has no metric “Luck”", "by Accuracy"),
        ("/papers/Keystone?depth=deep", "Depth must be a whole number from 1 to 20", "cite it"),
        ("/papers/Keystone?task=Nothing", "No task is called", "cite it"),
        ("/paths?from=Keystone&to=Keystone&k=0", "Paths must be", "the same paper"),
        ("/compare?benchmark=Harbours", "could mean 3", "Compare"),
        ("/map?paper=Keystone&size=9999", "Papers must be", "109 papers"),
    ],
)
def test_a_mistake_is_shown_in_its_form(field, http, address, said, still):
    page = http.get(address)
    [problem] = re.findall(r'(?s)<form class="controls".*?role="alert">(.*?)</form>', page.text)
    assert said in html.unescape(problem)
    assert still in words(page)


def test_blanks_are_no_mistake_and_an_offset_past_the_end_says_so(field, http):
    for address in (
        "/papers/Keystone?depth=&task=+",
        f"/benchmarks/{BOARD}?where=+&per_paper=",
        "/benchmarks?task=+",
    ):
        assert http.get(address).status_code == 200
    assert "This page is past the end of 36" in words(http.get(f"/benchmarks/{BOARD}?offset=9999"))


@pytest.mark.parametrize("name", ["impact", "similar", "citers", "origins"])
def test_every_list_has_a_pager(field, http, load, name):
    rows = [("T", f"D{n}", "F1", 1, landscape.paper(0, 1)) for n in range(12)]
    load(more=table("task,dataset,metric,value,paper", rows))
    address = f"/benchmarks/{BOARD}" if name == "origins" else "/papers/Keystone"
    assert f"?{name}_offset=10#{name}" in http.get(address).text
    assert "11 to " in words(http.get(f"{address}?{name}_offset=10"))


def test_from_takes_a_board_or_a_method_as_it_is_called(pages, http):
    assert "Path 1: 1 citation" in words(http.get("/paths?from=4 dialogue datasets&to=ConvAI2"))
    assert "Follow citations both ways" in words(http.get("/paths?from=ConvAI2&to=OPT"))


def test_a_method_is_described_in_prose(graph, load, http):
    about = r"**Tide** keeps a [mean](https://a.b) $\\beta\\_1$. It is: $$ m = 1 $$"
    load(
        methods=f'[{{"name": "Tide", "description": "{about}", "source_url": "", "num_papers": 9}}]'
    )
    assert "Tide keeps a mean β_1. Sources" in words(http.get("/methods/Tide"))


def commands(response):
    return [
        shlex.split(html.unescape(text))
        for text in re.findall(r'class="command">([^<]+)', response.text)
    ]


def test_the_commands_that_pages_advise_work_when_pasted(graph, http, load, cli, services):
    def paste(command):
        assert command[0] == "citewalk"
        assert cli(*command[1:], CITEWALK_STORE="elsewhere.db").exit_code == 0, command

    paste(commands(http.get("/"))[0])
    assert "37 papers" in words(http.get("/"))
    load(results=f"task,dataset,metric,value,paper\nT,D,F1,1,{A}\n")
    for address in (f"/papers/{B}", "/benchmarks/t-on-d", f"/papers/{A}", "/sources"):
        page = http.get(address)
        assert not re.search(r"--(?!store)[a-z]", re.sub(r"<code.*?</code>", "", page.text))
        for command in commands(page)[:1]:
            paste(command)
    assert (graph.paper(B).citers, graph.paper(A).citers) == (1, 1)
    assert commands(http.get("/sources")) == []
