import gc
import os
import shutil
import signal
import threading

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import citewalk
from bench.support import free_port
from citewalk.api.cli.main import app
from citewalk.graph.stores.neo4j.local import LocalServer, missing_tools
from citewalk.loaders.services.openalex import OpenAlex
from citewalk.loaders.services.paperswithcode import PapersWithCode
from citewalk.loaders.services.semantic_scholar import SemanticScholar
from tests.hub import serving as serving_hub
from tests.hub import write_archive
from tests.services import KEY, Services
from tests.support import FULL, PAGES, ROOT, Neo4j, unavailable

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "12")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The command line collects garbage this rarely too. The default would cost the tests much time.
gc.set_threshold(100_000)

# The tests' Neo4j servers live too briefly to repay Java's optimising compiler.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")

# No test may reach a store, server or service that the user's settings name.
for name in [name for name in os.environ if name.startswith("CITEWALK_")]:
    del os.environ[name]
os.environ["CITEWALK_MODEL"] = "off"
# A test that forgets its stand-in must not reach the real service.
for name in ("HF_ENDPOINT", *(f"CITEWALK_{s}_URL" for s in ("S2", "OPENALEX", "PWC", "ARXIV"))):
    os.environ[name] = "http://127.0.0.1:0"


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        unavailable("the real data is not in ../shared/data")
    return folder


@pytest.fixture
def store(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
def graph(store):
    return citewalk.open(store)


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def load(graph, save):
    """Load texts, each as a file named by its keyword."""

    def load(**texts):
        return graph.load(*(save(f"{name}.txt", text) for name, text in texts.items()))

    return load


@pytest.fixture
def pages(graph):
    graph.load(*PAGES)
    return graph


@pytest.fixture(scope="session")
def arxiv_store(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("arxiv") / "arxiv.db"
    citewalk.open(path).load(data / "arxiv")
    return path


@pytest.fixture(scope="session")
def arxiv(arxiv_store):
    """The real arXiv graph. Tests share it, so a test that writes takes `arxiv_copy`."""
    return citewalk.open(arxiv_store)


@pytest.fixture
def arxiv_copy(arxiv_store, store):
    return citewalk.open(shutil.copy(arxiv_store, store))


@pytest.fixture
def cli(store, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def cli(*arguments, **environment):
        environment = {"CITEWALK_STORE": str(store), "COLUMNS": "200", **environment}
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(app, words, env=environment, catch_exceptions=False)

    return cli


@pytest.fixture
def services(monkeypatch):
    with Services() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for service in (SemanticScholar, OpenAlex, PapersWithCode):
            monkeypatch.setattr(service, "seconds_between_requests", 0)
            monkeypatch.setenv(f"CITEWALK_{service.name.upper()}_URL", server.url)
            monkeypatch.setenv(f"CITEWALK_{service.name.upper()}_KEY", KEY)
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the Hugging Face Hub. Use `running`: the client reads its URL on import."""
    (folder := tmp_path / "hub").mkdir()
    write_archive(folder)
    with serving_hub(folder) as server:
        for setting in server.environment(tmp_path / "cache").items():
            monkeypatch.setenv(*setting)
        yield server


class QuickServer(LocalServer):
    """Keeps its query plans. Each test has other data, so Neo4j would plan every query again."""

    def prepare(self):
        super().prepare()
        with (self.home / "conf" / "neo4j.conf").open("a") as conf:
            conf.write("dbms.cypher.min_replan_interval=1h\n")


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """A throw-away server, on ports of its own."""
    if problem := missing_tools():
        unavailable(problem)
    kind = LocalServer if FULL else QuickServer
    server = kind(tmp_path_factory.mktemp("neo4j"), free_port(), free_port(), memory="300m")
    try:
        server.start()
        with Neo4j(server.address) as database:
            yield database
    finally:
        server.stop(at_once=True)


@pytest.fixture
def neo4j(neo4j_server):
    neo4j_server.empty()
    return neo4j_server


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        unavailable("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        chromium = playwright.chromium.launch(executable_path=program, args=quiet)
        yield chromium
        chromium.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Send the tests that share a costly fixture to one worker, so that it is set up once."""
    # The real data goes into Neo4j last, since deleting it again would be slow.
    items.sort(key=lambda item: "TestOnRealData" in item.nodeid)
    for item in items:
        for fixture in ("neo4j_server", "arxiv_store", "page"):
            if fixture in getattr(item, "fixturenames", ()):
                item.add_marker(pytest.mark.xdist_group(fixture))
                break


def pytest_collection_finish():
    gc.freeze()  # The imported modules stay alive, so the collector need not scan them again.
