"""The recipes of `docs/extending.md`, followed to the letter on a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys

import httpx2
import pytest

from tests.support import ROOT, serving

RECIPES = (ROOT / "docs" / "extending.md").read_text()


def code_under(heading):
    return re.findall(
        r"```python\n(.*?)```", RECIPES.split(f"## {heading}\n")[1].split("\n## ")[0], re.S
    )


def insert(path, before, line):
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, line + before, 1))


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Python finds this copy first, since it is in the working directory."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(ROOT / "citewalk", tmp_path / "citewalk")


def test_a_question_is_one_module_and_one_line(source, save, neo4j):
    module, line = code_under("A question")
    (source / "graph/questions/papers/other_citers.py").write_text(module)
    importing = "from citewalk.graph.questions.papers import other_citers\n"
    insert(source / "api/catalogue.py", "from citewalk.graph.stores", importing)
    insert(source / "api/catalogue.py", "    stats = ", f"    {line}")
    python("-m", "citewalk", "demo")
    example = python("-m", "citewalk", "other-citers", "OPT", "--json", "--store=citewalk-demo.db")
    assert json.loads(example)["total"] == 29
    citations = save("c.csv", "citing,cited\na,d\nb,d\nc,d\ne,a\n")
    python("-m", "citewalk", "load", citations, **neo4j.environment)
    in_python = (
        "import citewalk; print(citewalk.open().other_citers('a', limit=1).model_dump_json())"
    )
    for store in ({}, neo4j.environment | {"CITEWALK_STORE": "absent.db"}):
        body = json.loads(python("-c", in_python, **store))
        assert (body["total"], [item["id"] for item in body["items"]]) == (2, ["id:b"])
        command = "-m", "citewalk", "other-citers", "a", "--limit", 1
        assert json.loads(python(*command, "--json", **store)) == body
        assert re.search(r"id:b\s+1 to 1 of 2", python(*command, **store))
        with serving(**store) as address:
            assert httpx2.get(f"{address}/api/v1/papers/a/other-citers?limit=1").json() == body


def test_a_loader_is_one_module_and_one_line(source, save):
    module, reading = code_under("A loader")
    (source / "loaders/reading_list.py").write_text(module)
    insert(source / "loaders/registry.py", "FORMATS = (", "from . import reading_list\n")
    insert(source / "loaders/registry.py", "    edge_list.FORMAT", "    reading_list.FORMAT,\n")
    save("list.txt", "\nREADING LIST\n1902.00098\n1810.0481\n")
    [loaded] = json.loads(python("-m", "citewalk", "load", "list.txt", "--json"))["sources"]
    assert (loaded["format"], loaded["loaded"], loaded["skipped"]) == ("reading-list", 1, 1)
    assert "arxiv:1902.00098" in python("-c", reading)


@pytest.mark.slow
def test_a_type_checker_sees_a_questions_own_signature(tmp_path):
    code = "import citewalk; citewalk.open().impact('BERT', depth='two').totl"
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file=",
        f"--cache-dir={tmp_path}",
        "-c",
        code,
    ]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.search(r'<string>.*"depth".*"str"; expected "int"', found)
    assert re.search(r'<string>.*"Impact" has no attribute "totl"', found)
