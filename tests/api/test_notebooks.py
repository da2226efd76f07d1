"""Data frames, Jupyter, and life without the extras."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

from citewalk import InvalidInputError
from citewalk.api.catalogue import CATALOGUE
from citewalk.api.demo import load_examples
from tests.support import OPT, ROOT, ask, table

WITHOUT_EXTRAS = """
import sys
sys.modules.update(pandas=None, mcp=None)
import citewalk
from citewalk.__main__ import main
try:
    citewalk.open(sys.argv.pop()).map("OPT").to_pandas()
except ImportError as error:
    print(error)
main()
"""


def test_every_answer_shows_as_html_and_every_list_is_a_frame(graph, store):
    graph.watch("1902.00098")
    load_examples(store)
    for question in CATALOGUE:
        answer = ask(graph, question, question.example)
        is_prose = question.name in ("bibliography", "matches", "review", "map")
        assert ("<div>" if is_prose else "<table") in answer._repr_html_(), question.name
        if hasattr(answer, "items"):
            assert len(answer.to_pandas()) == len(answer.items)
        assert answer
        assert dict(answer).keys() == type(answer).model_fields.keys()


def test_a_frame_has_numbers_and_flat_columns(pages):
    rows = pages.results_citing("ConvAI2").to_pandas()
    assert rows["scores.Dialogue Avg F1"].tolist() == [12.9, 12.4, 10.2]
    assert rows["config.Params"][0] == "2.7B"
    compared = pages.compare("aggregate").to_pandas()
    assert compared.filter(like="Dialogue Avg F1").max().item() == 12.9
    field = pages.map("ConvAI2")
    assert field.to_pandas("topics")["size"].sum() == len(field.to_pandas())
    assert set(field.to_networkx().edges) == set(field.citations)
    assert field.to_pandas()["year"].dtype == "Int64"
    assert "name" in pages.search("no such thing").to_pandas().columns
    with pytest.raises(InvalidInputError, match="papers, topics"):
        field.to_pandas("nothing")


def test_loaded_text_stays_text_in_a_notebook(graph, load):
    load(papers=table("id,title", [("p", "<script>x</script>")]), citations="citing,cited\np,q\n")
    for answer in (graph.citers("q"), graph.map("p"), graph.path("p", "q"), graph.paper("p")):
        assert "&lt;script&gt;" in answer._repr_html_()
        assert "<script" not in answer._repr_html_()


def test_networkx_has_scores_as_numbers_that_any_writer_takes(graph, load):
    load(results=f"task,dataset,metric,value,paper\nT,D,Top-1 Ä,91.5%,{OPT}\nT,D,Errors,0,{OPT}\n")
    network = graph.to_networkx()
    [result] = (data for _, data in network.nodes(data=True) if data["kind"] == "result")
    assert {k: v for k, v in result.items() if k.startswith("score_")} == {
        "score_top_1__": 91.5,
        "score_errors": 0,
    }
    assert f"{result['metric']} {result['value']:g}" in result["scores"]
    assert list(nx.generate_gml(network))


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    load_examples(tmp_path / "citewalk-demo.db")
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = shutil.copy(ROOT / "docs/example.ipynb", tmp_path)
    subprocess.run(
        [Path(sys.executable).with_name("jupyter-execute"), "--inplace", notebook], check=True
    )
    cells = json.loads(Path(notebook).read_text())["cells"]
    citing, best, field, top = (out["data"] for cell in cells for out in cell.get("outputs", ()))
    assert "<table" in "".join(citing["text/html"])
    assert "<img" in "".join(field["text/html"])
    assert "OPT" in best["text/plain"][1]
    assert top["text/plain"] == ["12.9"]


def test_without_the_extras_the_message_says_what_to_install(pages, store):
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTRAS, "mcp", store], capture_output=True, text=True
    )
    assert "pip install '.[pandas]'" in done.stdout
    assert (done.returncode, "pip install '.[mcp]'" in done.stderr) == (2, True)
