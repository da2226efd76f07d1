"""The server for agents, through the SDK's own client."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters

from citewalk.api.catalogue import CATALOGUE
from citewalk.api.demo import DRAFT, load_examples
from citewalk.api.mcp.descriptions import DESCRIPTIONS
from citewalk.api.mcp.tools import TOOLS
from tests.support import BERT, OPT

IMAGENET = "image-classification-on-imagenet"


def run(graph, tool, **arguments):
    text, is_error = TOOLS[tool].run(graph, arguments)
    assert is_error == ("error" in json.loads(text))
    return json.loads(text)


def test_an_agent_asks_is_corrected_and_reviews_a_draft(store):
    load_examples(store)

    async def converse():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "citewalk", "mcp", "--store", str(store)]
        )
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails
                return json.loads(result.content[0].text)

            listed = await client.list_tools()
            assert (
                {tool.name for tool in listed.tools}
                == {q.name for q in CATALOGUE}
                >= DESCRIPTIONS.keys()
            )
            assert all(tool.annotations.read_only_hint for tool in listed.tools)
            told = listed.model_dump_json(by_alias=True, exclude_none=True) + client.instructions
            assert len(told.encode()) < 16_500

            citing = await call("results_citing", paper="ConvAI2")
            assert [item["scores"] for item in citing["items"]] == [
                [f"Dialogue Avg F1 {v}"] for v in (12.9, 12.4, 10.2)
            ]
            assert citing["items"][0]["path"][0].startswith(f"{OPT} OPT: Open")
            assert "evidence" not in citing["items"][0]
            proven = await call("results_citing", paper="ConvAI2", evidence=True)
            assert "mlsanity" in proven["items"][0]["evidence"]["edges"][-1]["sources"][0]

            unclear = await call("leaderboard", fails=True, benchmark="generation")
            assert "again with the id" in unclear["next"]
            assert (await call("leaderboard", benchmark=unclear["candidates"][0]["id"]))[
                "total"
            ] == 15

            review = await call("review", paper=str(DRAFT))
            assert (review["stronger"][0]["method"], review["stronger"][0]["cited"]) == (
                "RankGAN",
                "no",
            )

    with ThreadPoolExecutor() as apart:  # Playwright may be keeping this thread's event loop.
        apart.submit(asyncio.run, converse()).result()


def test_a_mistake_says_what_to_do_next(graph, pages):
    assert "It takes paper, purpose" in run(graph, "citers", papr="OPT")["next"]
    assert "depth must be from 1" in run(graph, "results_citing", paper="OPT", depth=0)["error"]
    assert "search" in run(graph, "paper", paper="zzzzzz")["next"]
    assert run(graph, "similar", papers="OPT") == run(graph, "similar", papers=["OPT"])


def test_no_store_is_an_answer_too(graph):
    assert "citewalk get" in run(graph, "stats")["next"]


def test_the_largest_answers_stay_small_and_say_what_they_leave_out(arxiv):
    asked = {
        "paper": BERT,
        "papers": [BERT],
        "benchmark": IMAGENET,
        "benchmarks": [IMAGENET],
        "q": "image",
    }
    asked |= {"start": f"benchmark:{IMAGENET}", "goal": BERT}
    for question in (q for q in CATALOGUE if q.example.keys() <= asked.keys()):
        text, is_error = TOOLS[question.name].run(
            arxiv, {name: asked[name] for name in question.example}
        )
        assert not is_error
        assert len(text.encode()) < 8000, question.name
    lineage = run(arxiv, "lineage", benchmark=IMAGENET)
    assert lineage["shortened"]["scores"].startswith("the first")
    assert f"{len(lineage['records'])} records took" in lineage["finding"]
    assert len(run(arxiv, "citers", paper=BERT, limit=100)["items"]) == 100


def test_an_agent_gets_a_table_and_its_bibliography(pages):
    asked = {"benchmark": "4 dialogue datasets", "label": ["OPT=Open"], "per_paper": 1}
    latex = run(pages, "leaderboard", format="latex", **asked)["latex"]
    bibtex = run(pages, "leaderboard", format="bibtex", **asked)["bibtex"]
    key = latex.partition(r"Open~\cite{")[2].split(",")[0].partition("}")[0]
    assert f"@article{{{key}," in bibtex
    assert "bold" not in json.dumps(run(pages, "leaderboard", **asked))
