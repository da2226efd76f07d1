"""Past a limit there is a clear refusal, in a process with little memory and processor time."""

import gzip
import re

import pytest

from citewalk import InvalidInputError
from citewalk.graph import limits
from citewalk.graph.stores.sqlite.store import SqliteStore
from tests.support import ROOT, running, table

CAPPED = ["prlimit", f"--data={2**30}", "--cpu=30"]
CARD = "---\nmodel-index:\n{}\n---\n"
ALIASES = "\n".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))


def bomb(start, filling, gigabytes=4):
    """A few megabytes of gzip, whose members unpack one after the other."""
    member = gzip.compress(filling.encode() * (2**22 // len(filling)))
    return gzip.compress(start.encode()) + member * gigabytes * 256


FILES = {
    "a table's line": (lambda: bomb("citing,cited\na,", "b"), "longer than 16 MB"),
    "a quoted cell": (lambda: bomb('id,title\na,"', "x" * 99 + "\n"), "never closed"),
    "a line of JSON": (lambda: bomb('{"corpusid": 1, "title": "', "x"), "longer than 16 MB"),
    "a JSON record": (lambda: bomb('[{"corpusid": 1, "title": "', "x"), "larger than 128 MB"),
    "nested JSON": (lambda: bomb('[{"corpusid": 1, "x": ', '[ "]", '), "100 levels"),
    "a library": (lambda: bomb("@article{a,\n title={", "x "), "at most 128 MB"),
    "a page": (lambda: bomb("| Scope | Recorded value |\n", "x\n"), "at most 4 MB"),
    "nested YAML": (lambda: CARD.format("  " + "[" * 500 + "]" * 500), "100 levels"),
    "YAML aliases": (lambda: CARD.format(f"a0: &a0 x\n{ALIASES}"), "with its aliases"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(save, store, name):
    content, cause = FILES[name]
    with running("load", save("input", content()), "--store", store, under=CAPPED) as process:
        assert cause in process.stderr.read()
        assert process.wait() == 2
    assert not store.exists()


def test_brackets_in_text_are_no_nesting(graph, save):
    title = '\\\\\\"' + "[{" * 200
    graph.load(save("a.json", f'[{{"corpusid": 1, "title": "{title}"}}]'))
    assert graph.paper("corpusid:1").title == '\\"' + "[{" * 200


@pytest.mark.parametrize(
    "ask",
    [
        lambda graph: graph.results_citing("OPT", depth=limits.DEPTH + 1),
        lambda graph: graph.impact("OPT", depth=limits.DEPTH + 1),
        lambda graph: graph.path("OPT", "ConvAI2", k=limits.PATHS + 1),
        lambda graph: graph.path("OPT", "ConvAI2", max_depth=limits.PATH_DEPTH + 1),
        lambda graph: graph.citers("OPT", limit=limits.ITEMS + 1),
        lambda graph: graph.search("a" * (limits.QUERY_LENGTH + 1)),
        lambda graph: graph.similar(*["OPT"] * (limits.SEEDS + 1)),
    ],
)
def test_a_question_past_a_limit_names_the_limit(pages, ask):
    with pytest.raises(InvalidInputError, match=r"(from \d to|at most) [\d,]+"):
        ask(pages)


def test_a_question_is_stopped_when_its_time_is_up(graph, load, store, monkeypatch):
    load(chain=table("citing,cited", [(n, n + 1) for n in range(50)]))
    monkeypatch.setattr(limits, "QUESTION_SECONDS", 0)
    with pytest.raises(InvalidInputError, match="stopped after 0 seconds"):
        graph.path("0", "50")
    endless = (
        "WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    )
    with (
        pytest.raises(InvalidInputError, match="stopped after"),
        SqliteStore(store).read() as opened,
    ):
        opened.db.execute(endless)


def test_the_docs_state_every_limit():
    stated = (ROOT / "docs" / "limits.md").read_text()
    units = {"": 1, "KB": 2**10, "MB": 2**20, "GB": 2**30}
    found = re.findall(r"(?<![\w.,])(\d+(?:,\d{3})*)(?!\w|\.\d)(?:\s([KMG]B))?", stated)
    numbers = {int(digits.replace(",", "")) * units[unit] for digits, unit in found}
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in values.items() if value not in numbers] == []
