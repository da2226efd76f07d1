"""No credential is stored, and no answer tells where a file is."""

import gzip
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from fastapi.testclient import TestClient

from citewalk.api.catalogue import CATALOGUE
from citewalk.api.demo import EXAMPLES
from citewalk.api.http.server import create_app
from citewalk.api.mcp.tools import TOOLS
from citewalk.graph.model.privacy import download_name, public_settings, short_name
from tests.support import ROOT, finding, url

RESULTS = "task,dataset,metric,value,method,paper,code\nTides,North,Accuracy,81.5,Ebb,{},{}\n"
RANDOM = "9fK2mQ7xLp04ZrT8vB"


@pytest.fixture
def site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def stored(store):
    return b"".join(path.read_bytes() for path in store.parent.glob(f"{store.name}*")).lower()


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("?private_token=a&ref=main", "?ref=main"),
        ("?raw&accessToken=a", "?raw"),
        ("?api-key=a#access_token=b", ""),
        (";jsessionid=A1?gid=0", "?gid=0"),
        ("?X-Amz-Credential=a&X-Amz-Date=b&X-Amz-Signature=c&versionId=7", "?versionId=7"),
        ("?sv=2024&se=2026&sp=r&sig=a%3D", ""),
        (f"?rlkey={RANDOM}&dl=1", "?dl=1"),
        (f"?t=ghp_{RANDOM}", ""),
        ("?format=csv&sp=2", "?format=csv&sp=2"),
    ],
)
def test_an_address_keeps_only_what_names_the_file(query, kept):
    assert (
        download_name(f"https://ola:pw@lab.example/a.csv{query}")
        == f"https://lab.example/a.csv{kept}"
    )


def test_what_may_be_a_credential_still_tells_files_apart():
    names = {download_name(f"https://lab.example/get?id={RANDOM}{n}") for n in (1, 2)}
    assert (len(names), RANDOM in "".join(names)) == (2, False)


def test_a_download_is_one_source_whatever_its_token(graph, save, site, store, cli):
    paper, code = "https://lab.example/paper.pdf?token=secret1", "https://ola:secret2@git.example/a"
    save("a.csv", RESULTS.format(paper, code))
    for token in ("secret3", "secret4"):
        loaded = graph.load(f"http://ola:secret5@{site}/a.csv?private_token={token}")
    assert [source.name for source in graph.sources().items] == [f"http://{site}/a.csv"]
    assert (
        "secret" not in loaded.model_dump_json() + cli("origins", "North", "--format=html").stdout
    )
    assert b"secret" not in stored(store)
    assert (
        "secret" not in cli("load", f"http://{site}/absent?token=secret6").stderr.splitlines()[-1]
    )
    assert graph.unload(f"http://{site}/a.csv?private_token=secret7").stats.sources == 0


@pytest.mark.parametrize(
    "name",
    ["openai_api_key", "hf_token", "WANDB_API_KEY", "params.dbPassword", "aws_secret_access_key"],
)
@pytest.mark.parametrize("value", ["secret1", "736563726574"])
def test_a_column_of_credentials_is_not_read(cli, save, store, name, value):
    path = save("runs.csv", f"Name,{name},pad_token,Accuracy\nEbb,{value},eos,81.5\n")
    said = cli("load", path, "--task", "Tides", "--dataset", "North", "--json").stdout
    assert json.loads(said)["layouts"][0]["columns"]["credentials, not read"] == [name]
    [row] = json.loads(cli("leaderboard", "North", "--json").stdout)["items"]
    assert (row["config"], len(row["scores"])) == ({"pad_token": "eos"}, 1)
    assert value not in said
    assert value.encode() not in stored(store)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"model_args": "pretrained=ebb,token=abc"}, {}),
        ({"command": "train.py --api-key abc"}, {}),
        ({"llm": '{"api_key": "abc"}'}, {}),
        ({"note": f"sk-{RANDOM}"}, {}),
        ({"comet_key": RANDOM}, {}),
        ({"uri": "postgres://ola:pw@db.example/runs"}, {"uri": "postgres://db.example/runs"}),
        ({"data": r"C:\Users\ola\my data\dev.json"}, {"data": "my data/dev.json"}),
        ({"args": "init=/home/ola/a.pt,lr=1"}, {"args": "init=a.pt,lr=1"}),
        ({"max_tokens": 512, "use_auth_token": True, "eos_token": "</s>"}, None),
        ({"text_key": "sentence", "model": "harbour/ebb", "split": "train/dev/test"}, None),
    ],
)
def test_settings_keep_nothing_private(given, kept):
    assert public_settings(given) == (given if kept is None else kept)


def test_a_credential_in_a_list_of_settings_is_named(graph, load, store):
    loaded = load(a="task,dataset,metric,value,config\nT,D,F1,1,shots=5; hf_token=secret1\n")
    assert graph.leaderboard("D").items[0].config == {"shots": "5"}
    assert "hf_token" in finding(loaded, "about-file")
    assert b"secret1" not in stored(store)


@pytest.mark.parametrize(
    "home", ["/home/ola", "/Users/ola", "/root", "C:\\Users\\ola", "/nfs/home/ola"]
)
def test_a_home_folder_is_never_part_of_a_name(home):
    assert (short_name(f"{home}/a.csv"), short_name(f"{home}/b/a.csv")) == ("a.csv", "b/a.csv")


def test_no_face_tells_where_a_file_is(graph, cli, save, tmp_path):
    graph.load(*(save(f"in/{p.name}", p.read_text()) for p in EXAMPLES.glob("[!R]*")))
    graph.load(save("in/more.csv", "id,doi\narxiv:1902.00098,10.1000/a\n"))
    http = TestClient(create_app(graph))
    pages = ["/sources", "/papers/ConvAI2", "/methods/OPT", "/benchmarks/Cornell Movie"]
    pages += [url(question, question.example) for question in CATALOGUE]
    pages += [url(q, q.example, f"/reports/{q.command}") for q in CATALOGUE if q.report]
    texts = [http.get(page).raise_for_status().text for page in pages]
    texts += [t.run(graph, {**t.question.example, "evidence": True})[0] for t in TOOLS.values()]
    graph.export(tmp_path / "import", format="neo4j")
    texts += [path.read_text() for path in (tmp_path / "import").iterdir()]
    assert any("in/more.csv" in text for text in texts)
    assert [text for text in texts if tmp_path.name in text] == []
    assert str(tmp_path / "in" / "more.csv") in cli("sources", COLUMNS="400").stdout


def test_a_server_does_not_tell_where_its_store_is(graph, store):
    store.write_text("Not a database at all.")
    texts = [TestClient(create_app(graph)).get(page).text for page in ("/", "/api/v1/stats")]
    for text in (*texts, TOOLS["stats"].run(graph, {})[0]):
        assert (store.name in text, store.parent.name in text) == (True, False)


def test_an_older_store_loses_its_credentials_and_nothing_else(graph, store):
    """The old store has one URL loaded with two tokens, and tokens in links and in a column."""
    packed = ROOT / "tests" / "released" / "format-4-with-credentials.db.gz"
    store.write_bytes(gzip.decompress(packed.read_bytes()))
    assert b"secret" in stored(store)
    rows = graph.leaderboard("North").items
    assert b"secret" not in stored(store)
    assert [(row.method, row.paper and row.paper.id, row.config) for row in rows] == [
        ("Ebb", "url:lab.example/papers/ebb.pdf", {}),
        ("Flood", "url:lab.example/papers/ebb.pdf", {}),
        ("Neap", None, {"weights": "7/best.pt", "shots": "5"}),
    ]
    former = ["9453f035bfb59f3e", "f531ad1cc190d8ca", "202fd7936c0864d9"]
    found = [graph.path(f"result:{old}", rows[0].paper.id).taken_for[0].id for old in former]
    assert found == [row.id for row in rows]
    assert (graph.stats().sources, graph.verify().sound) == (3, True)


def test_webhooks_bare_keys_and_paths_in_any_column(graph, save, store):
    hook = f"https://hooks.slack.com/services/T01/B02/{RANDOM}"
    row = f"Ebb,81.5,{hook},see {hook},{RANDOM * 2},/scratch/ola/data"
    graph.load(save("a.csv", f"Name,F1,webhook,Notes,wandb,data\n{row}"), task="T", dataset="D")
    graph.load(save("b.csv", RESULTS.format("/home/ola/papers/ebb.pdf", "/home/ola/ebb")))
    assert [text for text in (RANDOM.lower(), "ola/") if text.encode() in stored(store)] == []
    assert graph.leaderboard("North").items[0].paper.id == "id:papers/ebb.pdf"
