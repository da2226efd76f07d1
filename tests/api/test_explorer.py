"""The explorer and its reports in headless Chromium, against a real server."""

import re
from itertools import combinations
from urllib.parse import urlsplit

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import citewalk
from citewalk.api.demo import DRAFT, load_examples
from tests import landscape
from tests.landscape import BOARD, ROOT_PAPER
from tests.support import FULL, serving

PHONE, DESK = {"width": 390, "height": 800}, {"width": 1360, "height": 900}
VIEWS = (
    *(
        "/",
        "/papers/Keystone",
        f"/benchmarks/{BOARD}",
        "/news",
        "/tasks",
        "/tasks/tide-forecasting",
    ),
    *("/authors/Ola Berg", f"/compare?benchmark={BOARD}", "/review?paper=SeqGAN", "/sources"),
    *(
        "/paths?from=4 dialogue datasets&to=ConvAI2",
        "/search?q=tide",
        "/list?paper=1902.00098&why=Famous",
        "/methods/OPT",
    ),
    *(
        f"/map?paper=Keystone&select={landscape.paper(0, 9)}",
        "/reports/results-citing?paper=ConvAI2",
    ),
    *("/reports/impact?author=Ola Berg", f"/reports/lineage?benchmark={BOARD}"),
)
BOXES = """selector => [...document.querySelectorAll(selector)]
    .filter(text => text.checkVisibility() && text.getBoundingClientRect().width)
    .map(text => [text.textContent, text.getBoundingClientRect().toJSON()])"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    citewalk.open(folder / "site.db").watch("1902.00098")
    load_examples(folder / "site.db")
    citewalk.open(folder / "site.db").load(*landscape.write(folder))
    return folder / "site.db"


@pytest.fixture(scope="module")
def site(store):
    with serving(workers=1, CITEWALK_STORE=str(store)) as url:
        yield url


@pytest.fixture
def page(browser, site):
    expect.set_options(timeout=30_000)
    page = browser.new_page(base_url=site, viewport=DESK)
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


def visit(page, address):
    page.goto(address)
    expect(page.locator("[data-map]")).to_have_count(0)


def test_from_a_search_to_a_path(page):
    page.goto("/")
    page.get_by_label("Search").fill("ConvAI2")
    expect(page.get_by_role("option").first).to_contain_text("paper · 2019 · 30 citers")
    page.get_by_role("option").first.click()
    expect(page.locator("#results tbody tr")).to_have_text(
        [re.compile(f"OPT.*{v}", re.S) for v in (12.9, 12.4, 10.2)]
    )
    page.locator("#results").get_by_role("link", name="Dialogue Generation").first.click()
    expect(page.locator("tr:target")).to_contain_text("12.9")

    page.get_by_role("link", name="Paths").click()
    page.get_by_label("From").fill("4 dialogue")
    page.get_by_role("option").first.click()
    expect(page.get_by_label("From")).to_have_value(re.compile("Dialogue Generation on 4"))
    page.locator("[name=to]").fill("ConvAI2")
    page.locator("[name=to]").press("Escape")
    page.get_by_role("button", name="Find paths").click()
    expect(page.locator(".route .box")).to_have_count(5)
    expect(page.locator(".remark")).to_contain_text("only as an entry on sota2.com")


def test_the_ends_of_a_path_can_be_swapped_and_each_route_stands_alone(page):
    page.goto(f"/paths?from=Keystone&to={landscape.paper(0, 9)}")
    page.get_by_role("link", name="Swap").click()
    expect(page.locator(".route")).to_have_count(3)
    expect(page.locator(".route li:last-child .box")).to_contain_text(["Keystone"] * 3)


@pytest.mark.parametrize(
    ("paper", "options"), [("Keystone", {"via": "origin"}), ("ConvAI2", {"depth": 2})]
)
def test_each_rows_evidence_is_that_rows_route(page, graph, paper, options):
    page.goto(f"/papers/{paper}?" + "&".join(f"{k}={v}" for k, v in options.items()))
    items = graph.results_citing(paper, limit=10, **options).items
    for row, item in zip(page.locator("#results tbody tr").all(), items, strict=True):
        row.locator(".evidence summary").press("Enter")
        assert row.locator(".box a").all_inner_texts() == [n.name for n in item.evidence.nodes]
        assert ("Inferred: " in row.inner_text()) == item.inferred


def test_back_restores_the_controls_with_their_answer(page):
    page.goto("/papers/ConvAI2")
    page.get_by_label("Depth").fill("2")
    page.get_by_role("button", name="Update").click()
    expect(page.locator("#results h2")).to_contain_text("within 2 citations")
    page.go_back()
    expect(page.locator("#results h2")).not_to_contain_text("within")
    expect(page.get_by_label("Depth")).to_have_value("1")


def test_selecting_lights_the_real_citations_and_lives_in_the_address(page, graph):
    chosen = landscape.paper(1, 7)
    near = {p for pair in graph.map(ROOT_PAPER).citations if chosen in pair for p in pair}
    visit(page, "/papers/Keystone")
    page.locator(f'.wide [data-paper="{chosen}"] circle').last.click()
    page.get_by_label("Zoom in").click()
    expect(page.locator(".wide .selected circle").last).to_be_in_viewport()
    for step in (lambda: None, page.reload, page.locator("#citers").get_by_text("Next").click):
        step()
        expect(page.locator(".panel")).to_contain_text(graph.paper(chosen).title)
        expect(page.locator(".panel .route")).to_contain_text("Keystone")
        expect(page.locator(".zoom1")).to_have_count(1)
        lit = page.locator(".wide .lit").evaluate_all("dots => dots.map(dot => dot.dataset.paper)")
        assert set(lit) == near
    page.get_by_label("Close").click()
    expect(page.locator(".panel, .tracing")).to_have_count(0)
    page.go_back()
    page.get_by_role("link", name="Centre the map on it").click()
    expect(page.locator(".wide .centre")).to_have_attribute("data-paper", chosen)


@pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])
def test_no_labels_overlap_and_zooming_brings_more(page, size):
    def labels(selector):
        found = page.evaluate(BOXES, selector)
        for (one, a), (other, b) in combinations(found, 2):
            gaps = (
                b["left"] - a["right"],
                a["left"] - b["right"],
                b["top"] - a["bottom"],
                a["top"] - b["bottom"],
            )
            assert max(gaps) > -1, (one, other)
        assert min(box["height"] for _, box in found) > 10
        return len(found)

    page.set_viewport_size(size)
    visit(page, f"/benchmarks/{BOARD}")
    assert labels(".chart text") > labels(".chart .holder") > 2
    visit(page, "/map?paper=Keystone")
    labels(".field text")
    counts, button = [labels(".dot text")], page.get_by_label("Zoom in")
    place = button.bounding_box()
    for _ in range(3):
        button.click()
        counts.append(labels(".dot text"))
    assert 20 < counts[0] < counts[1] <= counts[3] > 100
    assert button.bounding_box() == place


def test_by_keyboard_alone(page):
    page.goto("/")
    for _ in range(12):
        page.keyboard.press("Tab")
    page.keyboard.type("Keystone")
    expect(page.get_by_role("option")).to_have_count(1)
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.get_by_label("Zoom out").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".panel")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".reading a").first).to_be_focused()


def test_rows_ticked_on_two_pages_give_their_latex_and_bibtex(page, graph):
    rows = graph.leaderboard(BOARD).items
    page.goto(f"/benchmarks/{BOARD}")
    page.get_by_label(f"Tick {rows[0].label}").check()
    page.locator("#rows").get_by_role("link", name="Next").click()
    page.get_by_label(f"Tick {rows[21].label}").check()
    page.get_by_role("button", name="LaTeX and BibTeX").click()
    expect(page.get_by_label("LaTeX", exact=True)).to_be_in_viewport()
    latex, bibtex = (
        page.get_by_label(name, exact=True).input_value() for name in ("LaTeX", "BibTeX")
    )
    assert [row.label for row in rows if f"{row.label}~" in latex] == [
        rows[0].label,
        rows[21].label,
    ]
    keys = {key for cited in re.findall(r"\\cite{(.*?)}", latex) for key in cited.split(",")}
    assert keys == set(re.findall(r"@\w+{(\w+),", bibtex)) != set()


@pytest.mark.parametrize("view", [f"/benchmarks/{BOARD}?", f"/compare?benchmark={BOARD}&"])
def test_the_table_follows_the_ticks_and_a_row_that_is_gone_is_left_out(page, graph, view):
    first, second = graph.leaderboard(BOARD).items[:2]
    page.goto(f"{view}row={first.id}&row={BOARD}/gone#table")
    latex = page.get_by_label("LaTeX", exact=True)
    expect(page.locator("#table")).to_contain_text("1 ticked row has since been changed")
    page.get_by_label(f"Tick {second.label}", exact=True).check()
    expect(latex).to_have_value(re.compile(f"{first.label}~.*{second.label}~", re.S))
    page.get_by_label(f"Tick {first.label}", exact=True).uncheck()
    expect(latex).to_have_value(re.compile(f"^(?!.*{first.label}~).*{second.label}~", re.S))
    page.get_by_label("Rename", exact=True).fill(f"{second.label}=Renamed")
    page.get_by_role("button", name="Rename and round").click()
    expect(latex).to_have_value(re.compile("Renamed~"))


def test_papers_ticked_on_several_pages_make_a_list_that_can_be_shared(page, browser, site, graph):
    page.goto("/search?q=ConvAI2")
    page.get_by_label("Keep The Second Conversational").first.check()
    page.goto("/map?paper=Keystone")
    page.locator(".reading .keep").first.check()
    page.reload()
    expect(page.locator(".reading .keep").first).to_be_checked()
    assert page.locator(".reading li a").first.bounding_box()["width"] > 150
    page.get_by_role("link", name="List (2)").click()
    expect(page.locator("#reading-list .why").first).to_contain_text("ConvAI2")
    for name, opening in (("BibTeX", "\n@"), ("RIS", "TY  - "), ("Markdown", "From “")):
        with page.expect_download() as download:
            page.get_by_role("link", name=name, exact=True).click()
        assert download.value.path().read_text().count(opening) == 2
    with browser.new_page(base_url=site) as other:
        other.goto(page.url)
        expect(other.locator("#reading-list li")).to_have_count(2)
        other.get_by_role("button", name="Add all to my list").click()
        expect(other.get_by_role("link", name="List (2)")).to_be_visible()
        with other.expect_navigation(url=re.compile("paper=")):
            other.goto("/list", wait_until="commit")
        other.get_by_role("link", name="Map these papers").click()
        expect(other.locator("h1")).to_have_text("2 papers")
    page.locator("#reading-list .keep").first.click()
    expect(page.locator("#reading-list li")).to_have_count(1)


def test_a_dropped_paper_is_reviewed_and_not_stored(page, graph):
    before = graph.stats()
    page.goto("/review")
    dropped = page.evaluate_handle(
        """text => { const data = new DataTransfer();
                     data.items.add(new File([text], "draft.tex")); return data; }""",
        DRAFT.read_text(),
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("h1")).to_contain_text("PlaceholderGAN")
    expect(page.locator("table").first).to_contain_text("RankGAN")
    assert graph.stats() == before
    page.locator("table").first.get_by_role("link").first.click()
    expect(page.locator("h1")).not_to_contain_text("PlaceholderGAN")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("PlaceholderGAN")


@pytest.mark.parametrize(
    ("size", "scheme"), [(DESK, "light"), (PHONE, "dark")], ids=["desk", "phone"]
)
def test_every_view_fits_and_passes_axe(page, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    # Four views hold everything that differs on a phone or in the dark. At the desk's size,
    # `make test` audits half of the others, and `make test-slow` all.
    audited = VIEWS[1:3] + VIEWS[-4:-2]
    if size is DESK:
        audited = VIEWS if FULL else [address for address in VIEWS if address not in audited][::2]
    for address in VIEWS:
        visit(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], address
        if address not in audited:
            continue
        found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
        serious = [
            v for v in found.response["violations"] if v["impact"] in ("serious", "critical")
        ]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == [], address


@pytest.mark.parametrize("report", ["results-citing?paper=Keystone", f"origins?benchmark={BOARD}"])
def test_the_printed_report_holds_every_column_on_every_page(page, report):
    page.goto(f"/reports/{report}")
    first = page.locator("table").first
    cells = [
        text
        for row in ("thead", "tbody tr:last-child")
        for text in first.locator(f"{row} :is(th, td)").all_inner_texts()
    ]
    with pypdfium2.PdfDocument(page.pdf(format="A4")) as pdf:
        sheets = [sheet.get_textpage().get_text_bounded() for sheet in pdf]
    sheets = [re.sub(r"[\W_]", "", text) for text in sheets]
    assert all(re.sub(r"[\W_]", "", cell) in "".join(sheets) for cell in cells)
    assert 1 < len(sheets) < 16
    assert min(map(len, sheets)) > 100
    assert sum(re.sub(r"\W", "", "".join(cells[:3])) in text for text in sheets) > 1


def test_the_api_reference_needs_no_other_host(page):
    page.goto("/tasks")
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("/api/v1/map", exact=True)).to_be_visible()
