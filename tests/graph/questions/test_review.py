import csv

import pytest
from fastapi.testclient import TestClient

from citewalk import InvalidInputError
from citewalk.api.http.server import create_app
from citewalk.graph import limits
from tests.drafts import BBL, BOATS, KELP, LATE, PAPERS, PLAIN, RESULTS, TIDES, archive, draft
from tests.support import codes, table

BOARD = "image-classification-on-harbour-10"


@pytest.fixture
def review(graph, load, save):
    load(papers=PAPERS, results=RESULTS)
    return lambda text, name="2101.00009.tex", **options: graph.review(save(name, text), **options)


@pytest.mark.parametrize(
    "tabular",
    [
        PLAIN,
        PLAIN.replace("81.3", "0.813").replace("84.7", "0.847").replace("88.4", "0.884"),
        PLAIN.replace("Accuracy", "Error")
        .replace("81.3", "18.7")
        .replace("84.7", "15.3")
        .replace("88.4", "11.6"),
        PLAIN.replace(r"\textbf{88.4}", r"\best{88.4}$^\dagger_{\pm 0.2}$"),
        r"& BoatNet~\cite{boats} & Kelp~\cite{kelp} & Ours \\ \hline Accuracy & 81.3 & 84.7 & 88.4",
        r"""\multirow{2}{*}{Method} & \multicolumn{2}{c}{Harbour-10} \\ & Params & Acc. \\ \midrule
        BoatNet~\cite{boats} & 5M & 81.3 \\ \makecell{Kelp\\\cite{kelp}} & 9M & 84.7 \\
        \rowcolor{gray} \net & 7M & 88.4""",
    ],
)
def test_a_table_in_any_shape_is_placed_and_judged(graph, review, tabular):
    answer = review(draft(tabular))
    [column] = answer.placed
    assert (column.benchmark.id, column.metric, column.table) == (BOARD, "Accuracy", "Table 1")
    rows = [(row.value, row.own, row.origin and row.origin.id) for row in column.rows]
    assert rows == [(81.3, False, BOATS), (84.7, False, KELP), (88.4, True, None)]
    assert [(s.paper.id, s.value, s.own, s.cited) for s in answer.stronger] == [
        (TIDES, 91.2, 88.4, "no")
    ]
    assert (answer.as_of, answer.differing, graph.stats().sources) == ("2021-01", [], 2)


def test_datasets_side_by_side_or_one_below_the_other(review):
    rows = [
        ("BoatNet~\\cite{boats}", 81.3, 61.3),
        ("Kelp~\\cite{kelp}", 84.7, 64.7),
        ("Ours", 88.4, 69.0),
    ]
    beside = "Method & Harbour-10 & Ferry \\\\" + "".join(
        f"{m} & {a} & {b} \\\\" for m, a, b in rows
    )
    below = "Data & Method & Accuracy \\\\" + "".join(
        f"{name} & {row[0]} & {row[n]} \\\\"
        for n, name in ((1, "Harbour-10"), (2, "Ferry"))
        for row in rows
    )
    for tabular in (beside, below):
        placed = review(draft(tabular, "Accuracy of image classification.")).placed
        assert {c.dataset: c.rows[-1].value for c in placed} == {"Harbour-10": 88.4, "Ferry": 69.0}


def test_a_misquoted_baseline_is_found(review):
    [line] = review(draft(PLAIN.replace("84.7", "82.7"))).differing
    assert (line.method, line.quoted, line.reported, line.paper.id) == ("Kelp", 82.7, 84.7, KELP)


def test_a_changed_digit_is_found_though_other_rows_differ(review, load):
    row = ("Image Classification", "Harbour-10", "Accuracy", 83.0, "Small Kelp", KELP)
    load(more=table("task,dataset,metric,value,method,paper", [row]))
    [line] = review(draft(PLAIN.replace("84.7", "82.7").replace("81.3", "70.9"))).differing
    assert (line.quoted, line.reported) == (82.7, 84.7)
    assert dict(line.own_cell) == {
        "table": "Table 1",
        "row": "Kelp",
        "column": "Accuracy",
        "raw": "82.7",
    }


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("Kelp (our impl.)", ""),
        ("Kelp$^*$", "$^*$: reproduced by us."),
        ("Kelp", "We re-ran all."),
        ("Kelp", "On the dev set."),
    ],
)
def test_a_baseline_that_was_run_again_or_elsewhere_is_no_misquote(review, row, note):
    tabular = PLAIN.replace("84.7", "82.7").replace("Kelp", row)
    answer = review(draft(tabular, f"Image classification on Harbour-10. {note}"))
    assert (len(answer.placed), answer.differing) == (1, [])


def test_a_quote_is_checked_by_the_cited_papers_own_table(graph, review, save):
    rows = r"Method & Accuracy \\ Ours & 84.7 \\ Ours (small) & 82.7 \\ Ours (tiny) & 79.35"
    text = draft(rows).replace(r"\net: Wicks for", "Kelp: Forests for").replace("WickNet", "Kelp")
    graph.load(save("1902.00002.tex", text))
    assert not review(draft(PLAIN.replace("84.7", "82.7"))).differing
    [line] = review(draft(PLAIN.replace("84.7", "79.53"))).differing
    assert (line.reported, line.cell) == (79.35, "Table 1, row “Ours (tiny)”")


@pytest.mark.parametrize(
    ("rival", "changed", "why"),
    [
        ("Armada (ensemble)", ("", ""), "an ensemble"),
        ("Armada, JFT-300M", ("", ""), "extra data"),
        ("Armada", ("on Harbour-10.", "on Harbour-10, zero-shot."), "zero-shot"),
        ("Armada", (r"\textbf{88.4}", r"88.4 $\pm$ 2.1"), "deviation"),
        ("Armada", ("Wicks for", "Efficient Wicks for"), "cost"),
    ],
)
def test_a_result_under_other_conditions_is_unlike_and_says_why(review, load, rival, changed, why):
    row = ("Image Classification", "Harbour-10", "Accuracy", 89.9, rival, "arxiv:2001.00001")
    load(more=table("task,dataset,metric,value,method,paper", [row]))
    answer = review(draft().replace(*changed))
    assert rival not in [line.method for line in answer.stronger]
    assert why in next(line.why for line in answer.unlike if line.method == rival)


def test_a_line_shows_the_cell_of_the_papers_score(review):
    [line] = review(draft()).stronger
    assert dict(line.own_cell) == {
        "table": "Table 1",
        "row": "WickNet",
        "column": "Accuracy",
        "raw": "88.4",
    }


@pytest.mark.parametrize("heading", ["Ferry", "Top-5"])
def test_a_heading_that_names_another_dataset_or_metric_is_a_veto(review, load, heading):
    rows = [("Image Classification", "Harbour-10", "Top-5", v, f"Net{v}") for v in (20, 30, 40)]
    load(more=table("task,dataset,metric,value,method", rows))
    placed = review(draft(PLAIN.replace("Accuracy", heading))).placed
    assert (BOARD, "Accuracy") not in [(column.benchmark.id, column.metric) for column in placed]


def test_a_variant_with_improvements_is_its_own_and_a_row_of_gains_is_not(review):
    rows = rf"{PLAIN} \net{{}} w/ improvements & 92.0 \\ Our improvement & 7.3 \\"
    answer = review(draft(rows))
    assert [row.value for row in answer.placed[0].rows if row.own] == [88.4, 92.0]
    assert not answer.stronger


def test_a_file_with_no_tables_is_not_judged_by_rows_in_the_store(review, load):
    load(abstract=table("id,abstract", [(KELP, "We reach 84.7% on Harbour-10.")]))
    answer = review(BBL, "1902.00002.bbl", as_of="2020")
    assert (answer.paper.id, answer.placed, answer.stronger) == (KELP, [], [])


def test_uncited_results_lead_and_the_date_decides(review):
    text = draft(PLAIN.replace("88.4", "83.0"))
    lines = [(s.paper.id, s.cited) for s in review(text, as_of="2024").stronger]
    assert lines == [(LATE, "no"), (TIDES, "no"), (KELP, "yes")]
    assert [s.paper.id for s in review(text, as_of="2019-03").stronger] == [KELP]
    assert len(review(text, "draft.tex").stronger) == 3
    with pytest.raises(InvalidInputError, match="not a date"):
        review(text, as_of="2024-13")


def test_what_a_short_list_lacks_is_not_known(review):
    assert review(draft(ending=rf"\cite{{lost}} {BBL}")).stronger[0].cited == "not known"


def test_a_table_of_something_else_is_not_placed(review):
    answer = review(draft(r"Layer & Width \\ First & 64 \\ Second & 128", "Our layers."))
    assert (answer.placed, answer.unplaced[0].columns) == ([], ["Width"])
    assert "nothing-compared" in codes(answer)


def test_fitting_numbers_do_not_place_a_table_of_another_dataset(review):
    tabular = r"Method & Accuracy \\ Plain & 61.0 \\ Ours & 65.0"
    text = draft(tabular, "Image classification on Ferry.")
    assert [column.dataset for column in review(text).placed] == ["Ferry"]
    assert not review(text.replace("Ferry", "Ferrets").replace("arbour", "ut")).placed


def test_a_heading_with_another_number_is_not_the_metric(review, load):
    rows = [("Image Classification", "Quay", "Top 1", v, f"Net{v}") for v in (81.3, 84.7, 90)]
    load(more=table("task,dataset,metric,value,method", rows))
    for heading, metrics in (("Top-1", ["Top 1"]), ("Top-5", [])):
        placed = review(draft(PLAIN.replace("Accuracy", heading), "Results on Quay.")).placed
        assert [column.metric for column in placed if column.dataset == "Quay"] == metrics


def test_a_subheading_may_hold_numbers(review):
    block = r"\multicolumn{2}{l}{Ensembles on test (as of Sept. 16, 2019)} \\"
    tabular = r"Method & Accuracy \\ BoatNet~\cite{boats} & 81.3 \\ Kelp~\cite{kelp} & 84.7 \\"
    [column] = review(draft(f"{tabular}{block} Ours & 88.4")).placed
    assert [row.value for row in column.rows] == [81.3, 84.7, 88.4]
    assert column.rows[-1].setting.startswith("Ensembles on test")


def test_an_unmarked_row_in_bold_is_the_papers_before_one_below_the_baselines(review):
    rows = (
        r"V3 & \textbf{88.4} \\ BoatNet~\cite{boats} & 81.3 \\ Kelp~\cite{kelp} & 84.7 \\ V2 & 80"
    )
    [column] = review(draft(rf"Method & Accuracy \\ {rows}")).placed
    assert [row.method for row in column.rows if row.own] == ["V3"]


def test_a_better_score_under_the_same_heading_is_its_best(review):
    first = PLAIN.replace("Accuracy", "Harbour-10")
    second = r"""\begin{table}\caption{With longer training.}\begin{tabular}{lc}
    Method & Harbour-10 \\ Plain & 12.5 \\ Small & 20.5 \\ Ours & 92.0\end{tabular}\end{table}"""
    assert review(draft(first)).stronger
    assert not review(draft(first, ending=second + BBL)).stronger


def test_a_named_board_gives_its_leaders(review):
    answer = review(BBL, "2101.00009.bbl", benchmark="Ferry")
    assert [(s.value, s.own) for s in answer.stronger] == [(66.2, None), (64.7, None), (61.3, None)]
    assert "nothing-compared" in codes(answer)


def test_a_stored_paper_is_judged_only_by_scores_that_it_holds(graph, review, load):
    def beaten():
        answer = graph.review(KELP, as_of="2020")
        is_told = "scores-unconfirmed" in codes(answer)
        return {(line.paper.id, line.own) for line in answer.stronger}, is_told

    assert beaten() == (set(), True)
    load(abstract=table("id,abstract", [(KELP, "84.7% on Harbour-10, in 64.7 hours.")]))
    assert beaten() == ({(TIDES, 84.7)}, True)
    header = "task,dataset,metric,value,method,paper,origin"
    own = ("Image Classification", "Ferry", "Accuracy", 65.5, "Big Kelp", KELP, KELP)
    quoted = ("Image Classification", "Ferry", "Accuracy", 66.0, "Raft", KELP, BOATS)
    load(stated=table(header, [own, quoted]))
    assert beaten() == ({(TIDES, 84.7), (TIDES, 65.5)}, False)
    later = ("Image Classification", "Harbour-10", "Accuracy", 95.0, "Kelp, retrained", KELP, "")
    load(later=table(header, [later]))
    assert beaten() == ({(TIDES, 65.5)}, True)


def test_a_drafts_own_rows_in_the_store_do_not_beat_it(review):
    assert not review(draft(), "1903.00003.tex", as_of="2020").stronger


def test_too_many_columns_are_refused(review, monkeypatch):
    monkeypatch.setattr(limits, "SERIES", 0)
    with pytest.raises(InvalidInputError, match="at most 0"):
        review(draft())


def test_a_work_that_everyone_cites_is_not_suggested(graph, load, save):
    links = [(f"x:{n}", cited) for n in range(3) for cited in (BOATS, KELP, "x:adam")]
    links += [("x:0", TIDES), ("x:1", TIDES), *((f"y:{n}", "x:adam") for n in range(40))]
    load(papers=PAPERS, links=table("citing,cited", links))
    suggested = [item.paper.id for item in graph.review(save("a.tex", draft())).suggested]
    assert (TIDES in suggested, "x:adam" in suggested) == (True, False)


def test_a_cited_work_is_not_suggested_under_its_other_title(graph, load, save):
    renamed = ("x:renamed", "Counting Boats by Generative Pre-Training", "Ola Ade; Kai van Brin")
    links = [(f"x:{n}", cited) for n in range(3) for cited in (BOATS, KELP, TIDES, renamed[0])]
    load(
        papers=PAPERS,
        other=table("id,title,authors", [renamed]),
        links=table("citing,cited", links),
    )
    suggested = [item.paper.id for item in graph.review(save("a.tex", draft())).suggested]
    assert (TIDES in suggested, renamed[0] in suggested) == (True, False)


def test_what_its_peers_cite_is_suggested(graph, review, load):
    load(
        cites=table(
            "citing,cited", [(f"x:{n}", p) for n in range(3) for p in (BOATS, KELP, TIDES, LATE)]
        )
    )
    first, *others = review(draft()).suggested
    assert (first.paper.id, first.cited_by_peers) == (TIDES, 3)
    assert {BOATS, KELP, LATE}.isdisjoint(item.paper.id for item in others)
    assert BOATS not in [item.paper.id for item in graph.similar("x:1", uncited=True).items]


def test_reports_open_with_the_finding_and_the_table_loads(graph, review, cli, save, tmp_path):
    path = save("2101.00009.tex", draft(PLAIN.replace("BoatNet", "<b>BoatNet</b>")))
    finding = "Tidal, which it does not cite, beats it on Image Classification on Harbour-10"
    assert finding in cli("review", path).stdout
    for name in ("a.html", "a.md", "a.csv"):
        assert cli("review", path, "-o", name).exit_code == 0
    page = (tmp_path / "a.html").read_text()
    assert (finding in page, "<b>" in page) == (True, False)
    with (tmp_path / "a.csv").open() as file:
        assert [row["origin"] for row in csv.DictReader(file)] == [BOATS, KELP, "arxiv:2101.00009"]
    assert not graph.load(tmp_path / "a.csv", strict=True).sources[0].problems
    assert graph.method("WickNet").origin.id == "arxiv:2101.00009"


def test_the_server_reviews_an_upload_but_no_file_of_its_own(graph, review, save, monkeypatch):
    http, path = TestClient(create_app(graph)), save("2101.00009.tex", draft())
    expected = graph.review(path).model_dump(mode="json")
    assert http.post("/api/v1/reviews", files={"file": (path.name, draft())}).json() == expected
    packed = archive({"main.tex": draft()})
    assert http.post("/api/v1/reviews?name=2101.00009.gz", content=packed).json() == expected
    assert http.get(f"/api/v1/papers/{path}/review").status_code == 404
    refusal = http.post("/api/v1/reviews", content=draft(ending=r"\def\a{\a}\a"))
    assert (refusal.status_code, "without end" in refusal.text) == (422, True)
    form = {"content-type": "multipart/form-data; boundary=b"}
    assert http.post("/api/v1/reviews", content="--b\r\nNone--b--", headers=form).status_code == 422
    monkeypatch.setattr(limits, "READING_SECONDS", 0.01)
    assert "not read within" in http.post("/api/v1/reviews", content=draft()).text
    monkeypatch.setattr(limits, "PAPER_SIZE", 100)
    assert http.post("/api/v1/reviews", content=iter([packed])).status_code == 422


@pytest.mark.parametrize("folder", ["", "2101.00009/", "../../"])
def test_the_server_takes_a_sources_files(graph, review, folder):
    http = TestClient(create_app(graph))
    texts = {
        "main.tex": draft(ending=r"\input{parts/end}\bibliography{refs}"),
        "main.bbl": BBL,
        "parts/end.tex": "End.",
    }
    files = [("file", (folder + name, text)) for name, text in texts.items()]
    answer = http.post("/api/v1/reviews?as_of=2021", files=files).json()
    assert (answer["references"], [line["cited"] for line in answer["stronger"]]) == (2, ["no"])
    assert http.post("/api/v1/reviews", files=files + files[:1]).status_code == 422


def test_the_demo_ends_with_a_review(cli):
    output = " ".join(cli("demo").stdout.split())
    assert "RankGAN, which it does not cite, beats it" in output
    assert "1 quoted score differs" in output
