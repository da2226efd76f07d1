"""The explorer, in headless Chromium against a real server, and as plain HTML."""

import html
import re
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from citewalk.api.catalogue import Questions
from citewalk.api.demo import load_examples
from citewalk.api.http.server import create_app
from tests.support import CONVAI2, OPT, serving, table

HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(1)> {{ 7*7 }}'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    store = tmp_path_factory.mktemp("site") / "site.db"
    load_examples(store)
    with serving(CITEWALK_STORE=str(store)) as url:
        yield url


@pytest.fixture
def page(browser, site):
    expect.set_options(timeout=30_000)
    page = browser.new_page(base_url=site)
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda r: urlsplit(r.url).netloc in ("", urlsplit(site).netloc) or faults.append(r.url),
    )
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def http(graph):
    return TestClient(create_app(graph))


def node(page, key):
    return page.locator(f'.node[data-key="{key}"]').first


def test_from_a_search_to_a_path(page):
    page.goto("/")
    page.get_by_label("Search").fill("ConvAI2")
    page.get_by_role("option").first.click()
    expect(page.locator("#results tbody tr")).to_have_text(
        [re.compile(f"OPT.*{v}", re.S) for v in (12.9, 12.4, 10.2)]
    )
    page.locator("#results").get_by_role("link", name="Dialogue Generation").first.click()
    expect(page.locator("h1")).to_contain_text("4 dialogue datasets")
    page.locator("#origins table").get_by_role("link", name="OPT: Open").click()
    expect(page.locator(".node")).to_have_count(2)

    node(page, CONVAI2).click()
    page.get_by_role("button", name="Expand").click()
    expect(page.locator(".node")).to_have_count(5)
    page.reload()
    expect(page.locator(".node")).to_have_count(5)

    page.get_by_role("link", name="Paths").click()
    page.get_by_label("From").fill("4 dialogue")
    page.get_by_role("option").first.click()
    page.locator("[name=to]").fill("ConvAI2")
    page.get_by_role("button", name="Draw").click()
    expect(page.locator(".node")).to_have_count(5)
    page.locator(".arrow.guess").focus()
    expect(page.locator(".details")).to_contain_text("Inferred: sota2:")


def test_hover_zoom_and_pan(page):
    page.goto(f"/papers/{CONVAI2}")
    node(page, OPT).hover()
    expect(page.locator(".node.lit")).to_have_count(6)
    width = page.locator(".picture").bounding_box()["width"]
    for _ in range(4):
        page.get_by_label("Zoom in").click()
    assert page.locator(".picture").bounding_box()["width"] > 2 * width
    canvas = page.locator(".canvas")
    canvas.hover()
    box, before = canvas.bounding_box(), canvas.evaluate("canvas => canvas.scrollLeft")
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 - 90, box["y"] + box["height"] / 2, steps=3)
    assert canvas.evaluate("canvas => canvas.scrollLeft") > before


def test_by_keyboard_alone(page):
    page.goto("/")
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.type("OPT: open")
    expect(page.get_by_role("option")).to_have_count(1)
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/papers/**")
    page.locator(".live").wait_for()
    node(page, CONVAI2).focus()
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".node")).to_have_count(5)


def crawl(http, most=400):
    """Every page that plain links lead to, which is what a reader without JavaScript gets."""
    waiting, pages = ["/", "/search?q=script"], {}
    while waiting and len(pages) < most:
        if (path := waiting.pop(0)) not in pages:
            pages[path] = response = http.get(path)
            assert response.status_code == 200, path
            if "html" in response.headers["content-type"]:
                assert "default-src 'none'" in response.headers["content-security-policy"]
                links = map(html.unescape, re.findall(r'href="([/?][^"#]*)', response.text))
                waiting += [
                    link if link[0] == "/" else path.partition("?")[0] + link for link in links
                ]
    return pages


def test_every_link_leads_somewhere(pages, http):
    reached = {re.sub(r"^(/(api/v1/|reports/)?[\w-]*).*", r"\1", path) for path in crawl(http)}
    assert reached >= {
        "/papers",
        "/benchmarks",
        "/methods",
        "/paths",
        "/sources",
        "/reports/lineage",
    }


def test_loaded_text_is_escaped_and_only_web_addresses_are_links(graph, load, http):
    script = "javascript:alert(1)"
    row = (*[HOSTILE] * 5, "a/../b?c#d", script, HOSTILE, script, 2020)
    load(
        papers=table("id,title,authors,venue,abstract", [(script, *[HOSTILE] * 4)]),
        citations=table("citing,cited", [("a/../b?c#d", script)]),
        results=table("task,dataset,metric,value,method,paper,origin,config,code,date", [row]),
    )
    texts = [r.text for r in crawl(http).values() if "html" in r.headers["content-type"]]
    assert sum(HOSTILE in html.unescape(text) for text in texts) > 8
    assert not any(re.search('<script>|<img|href="javascript', text) for text in texts)


def test_an_unknown_or_ambiguous_name_gets_a_helpful_page(pages, http):
    unknown, ambiguous = http.get("/papers/Open Pre-trained"), http.get("/benchmarks/generation")
    assert (unknown.status_code, ambiguous.status_code) == (404, 409)
    assert f'href="/papers/{OPT}"' in unknown.text
    assert ambiguous.text.count('href="/benchmarks/') == 3
    assert "from=benchmark%3Adialogue" in http.get("/paths?from=benchmark:generation&to=OPT").text


def test_an_empty_store_shows_how_to_load(http):
    assert "citewalk load" in http.get("/").text


def test_pages_link_to_the_neo4j_browser_when_there_is_one(pages):
    from citewalk.graph.stores.neo4j.address import Address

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
    assert set(re.findall(r'href="\?from=([^&]+)&to=', text)) == {"OPT"}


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
