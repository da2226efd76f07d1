"""Clutter and small faults in the terminal, the explorer and the reports."""

import html
import re
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

import citewalk
from citewalk.api.demo import load_examples
from citewalk.api.http.server import create_app
from citewalk.api.present.actions import spelled
from citewalk.graph.answers.answer import Action, Advice
from tests import landscape
from tests.landscape import BOARD
from tests.support import serving, table

CHECKPOINT = "vit-large-p14_eva02_m38m-pre_in21k-medft_3rdparty_in1k-448px"
RESULTS = "task,dataset,metric,value,method,paper"


@pytest.fixture
def http(graph):
    return TestClient(create_app(graph))


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class TestTerminal:
    @pytest.fixture
    def chain(self, load):
        """Papers a and b cite t and take turns on one board. Paper far cites a."""
        ranked = [(CHECKPOINT, "a"), ("Second", "b"), ("Third", "a"), ("Fourth", "far")]
        rows = [("T", "D", "Accuracy", 90 - n, *row) for n, row in enumerate(ranked)]
        load(links="citing,cited\na,t\nb,t\nfar,a\n", results=table(RESULTS, rows))

    def test_citing_results_come_in_the_order_of_the_json(self, chain, graph, cli):
        methods = [item.method for item in graph.results_citing("t").items]
        assert methods == [CHECKPOINT, "Third", "Second"]
        assert re.findall(r" of 4  (\S+):", cli("results-citing", "t").stdout) == methods

    def test_a_direct_citation_is_drawn_only_on_request(self, chain, cli):
        assert "links.txt" not in cli("results-citing", "t").stdout
        assert cli("results-citing", "t", "--verbose").stdout.count("links.txt") == 2

    def test_a_longer_path_is_always_drawn(self, chain, cli):
        output = cli("results-citing", "t", "--depth", 2).stdout
        assert re.findall(r"cites (\S+)\n.*source: .*links.txt", output) == ["id:a", "id:t"]

    def test_a_long_name_stays_whole_in_80_columns(self, chain, cli):
        output = cli("results-citing", "t", COLUMNS="80").stdout
        [line] = (line for line in output.splitlines() if CHECKPOINT in line)
        assert len(line) <= 80

    def test_a_guess_is_marked_and_settings_tell_namesakes_apart(self, pages, cli):
        output = cli("results-citing", "ConvAI2").stdout
        assert "origin paper*" in output
        assert output.count("* inferred:") == 1
        assert re.findall(r"OPT \(Params=(\S+)\)", output) == ["2.7B", "1.3B", "125M"]

    def test_a_citation_of_a_later_paper_is_marked(self, load, cli):
        rows = [("T", "D", "F1", 1, "M", "1501.00001")]
        load(links="citing,cited\n1501.00001,2101.00002\n", results=table(RESULTS, rows))
        assert "against time" in cli("results-citing", "2101.00002").stdout

    @pytest.mark.parametrize(
        ("command", "detail"),
        [
            ("citers t", "links.txt"),
            ("show a", "links.txt"),
            ("method Second", "results.txt"),
            ("leaderboard D", "assumed"),
        ],
    )
    def test_sources_and_assumptions_come_on_request(self, chain, cli, command, detail):
        assert detail not in cli(*command.split()).stdout
        assert detail in cli(*command.split(), "--verbose").stdout

    @pytest.mark.parametrize("command", [[], ["path"], ["load"], ["direction"]])
    def test_help_shows_no_type_after_a_flag(self, cli, command):
        output = cli(*command, "--help").stdout
        assert "--store" in output
        assert "bool" not in output.lower()


def test_advice_says_what_the_user_must_supply():
    alone = spelled(Advice.of("entries-bare", "It has no id.", Action.of("same", first="lab:1")))
    pair = spelled(Advice.of("same-board", "Two.", Action.of("same", first="a", second="b")))
    assert "`citewalk same lab:1 ID`" in alone
    assert "arXiv id or DOI in place of ID" in alone
    assert pair.endswith("`citewalk same a b` joins them.")


class TestPages:
    def test_one_of_something_is_singular(self, load, http):
        load(
            papers="id,title,authors\na,Alpha,Ola Berg\nb,Beta,Ana Vega\n",
            links="citing,cited\nb,a\n",
            results=table(RESULTS, [("T", "D", "F1", 1, "M", "b")]),
        )
        assert "1 paper 1 citer 0 results of their own 0 results known" in words(
            http.get("/authors/Ola Berg")
        )
        for path in ("/", "/authors/Ana Vega", "/papers/a", "/benchmarks/D", "/tasks/t"):
            plural = r"\b1 (?:paper|citer|citation|board|result|source|task)s\b"
            assert re.findall(plural, words(http.get(path))) == [], path

    def test_a_mistyped_task_keeps_the_other_controls(self, pages, http):
        response = http.get("/papers/ConvAI2?depth=2&via=origin&task=nonsense")
        assert response.status_code == 404
        assert 'name="depth" value="2"' in response.text
        assert re.findall(r'name="via" value="(\w+)" checked', response.text) == ["origin"]

    def test_the_other_way_round_keeps_the_number_of_paths(self, pages, http):
        text = html.unescape(http.get("/paths?from=ConvAI2&to=OPT&k=7").text)
        [link] = re.findall(r'<a href="([^"]+)">Show it the other way round', text)
        turned = http.get(link)
        assert 'name="k" value="7"' in turned.text
        assert "Path 1" in turned.text

    @pytest.mark.parametrize("start", ["4 dialogue datasets", "benchmark:4 dialogue datasets"])
    def test_swap_leaves_a_board_at_the_start(self, pages, http, start):
        response = http.get("/paths", params={"from": start, "to": "ConvAI2", "swap": "true"})
        assert response.status_code == 200
        assert "cannot be swapped" in response.text
        assert "Path 1" in response.text

    @pytest.mark.parametrize(
        "path",
        [
            "/papers/OPT",
            "/papers/ConvAI2?depth=2&via=uses&task=dialogue-generation&inferred=false&offset=1",
            "/papers/ConvAI2?inferred=false&impact_offset=1&similar_offset=1&citers_offset=10",
            "/benchmarks/aggregate?where=Params<2B&per_paper=9&has_code=true&inferred=false",
            "/benchmarks/aggregate?order=-date&offset=2&origins_offset=1",
            "/benchmarks?q=dialogue&task=dialogue-generation",
            "/compare?benchmark=aggregate&benchmark=Cornell&include=OPT&per_paper=2",
            "/paths?from=method:OPT&to=ConvAI2&inferred=false&k=2&max_depth=3",
            "/paths?from=ConvAI2&to=OPT&undirected=true",
            "/map?paper=ConvAI2&size=9&inferred=false",
            "/authors/Lantao Yu?inferred=false",
            "/methods/OPT",
            "/search?q=dialogue",
            "/tasks?q=dialogue",
            "/tasks/dialogue-generation",
            "/sources",
        ],
    )
    def test_twin_and_advice_links_lead_somewhere(self, store, http, path):
        load_examples(store)
        response = http.get(path)
        parts = re.findall(r'(?s)<span class="twins">.*?</span>|"notes">.*?</ul>', response.text)
        links = {html.unescape(a) for a in re.findall(r'href="([^"#]+)', "".join(parts))}
        assert response.status_code == 200
        assert any(link.startswith("/api/v1/") for link in links)
        for link in links:
            address = urlsplit(path).path + link if link.startswith("?") else link
            assert http.get(address).status_code == 200, link


def test_the_svg_of_a_lineage_is_the_pages_chart(graph, tmp_path, http, cli):
    graph.load(*landscape.write(tmp_path))
    page = http.get(f"/benchmarks/{BOARD}").text
    [chart] = re.findall(r'(?s)<svg[^>]+class="chart wide".*?</svg>', page)
    assert chart in cli("lineage", BOARD, "--format", "svg").stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    load_examples(folder / "site.db")
    citewalk.open(folder / "site.db").load(*landscape.write(folder))
    with serving(CITEWALK_STORE=str(folder / "site.db")) as url:
        yield url


@pytest.fixture
def page(browser, site):
    expect.set_options(timeout=30_000)
    page = browser.new_page(base_url=site)
    yield page
    page.close()


class TestInChromium:
    def test_swap_after_typing_a_board_into_from(self, page):
        page.goto("/paths?from=OPT&to=ConvAI2")
        page.get_by_label("From").fill("4 dialogue datasets")
        page.get_by_label("From").blur()
        page.get_by_role("link", name="Swap").click()
        expect(page.locator(".route .box").first).to_contain_text("Dialogue Generation")
        expect(page.locator(".problem")).to_have_count(0)

    def test_in_print_titles_get_the_widest_column(self, page):
        page.set_viewport_size({"width": 703, "height": 1000})  # A4 within the margins.
        page.emulate_media(media="print")
        page.goto("/reports/origins?benchmark=aggregate")
        widths = {th.inner_text(): th.bounding_box()["width"] for th in page.locator("th").all()}
        assert widths["Paper"] == max(widths.values()) > 200
        assert page.evaluate("document.documentElement.scrollWidth") <= 703

    def test_on_a_phone_the_panel_leaves_the_tapped_dot_in_view(self, page):
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto("/map?paper=Keystone")
        dots = page.locator(".narrow .dot circle:not(.ring)")
        tops = dots.evaluate_all("dots => dots.map(dot => dot.getBoundingClientRect().top)")
        lowest = dots.nth(tops.index(max(tops)))
        lowest.evaluate("dot => dot.scrollIntoView({block: 'end'})")
        lowest.click()
        expect(page.locator(".panel")).to_be_focused()
        dot, panel = lowest.bounding_box(), page.locator(".panel").bounding_box()
        assert 0 < dot["y"] < panel["y"] - dot["height"]
