"""A Neo4j server with its Browser, run from Neo4j's own jars. `make neo4j` and the tests use it.

The jars are GPL-3, so Maven fetches them on first use and they are never packaged.
"""

import os
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from citewalk.graph import files
from citewalk.graph.errors import UnavailableError
from citewalk.graph.stores.neo4j.address import Address

VERSION = "5.26.30"
_BROWSER_VERSION = "5.24.0"
_START_SECONDS = 180
_SCRATCH = "citewalk-import-"

_POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>citewalk</groupId><artifactId>neo4j-jars</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
      <version>{_BROWSER_VERSION}</version>
    </dependency>
  </dependencies>
</project>
"""
# Without this policy the Browser calls four outside hosts, even with telemetry off.
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'; "
    "connect-src 'self' ws://127.0.0.1:* ws://localhost:* http://127.0.0.1:* http://localhost:*"
)


def missing_tools() -> str | None:
    needed = ["java"] if _jar_folder().is_dir() else ["java", "mvn"]
    if all(map(shutil.which, needed)):
        return None
    return "Running Neo4j here needs Java 17+ and Maven. Without them, use `docker compose up`."


@dataclass
class LocalServer:
    home: Path
    bolt_port: int = 7687
    http_port: int = 7474
    memory: str = "1g"
    force: bool = False  # Whether to replace a neo4j.conf that citewalk did not write.

    def __post_init__(self) -> None:
        self.home = self.home.absolute()
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def address(self) -> Address:
        return Address(
            uri=f"neo4j://127.0.0.1:{self.bolt_port}",
            password=(self.home / "password").read_text(),
            browser=f"http://127.0.0.1:{self.http_port}",
        )

    def prepare(self) -> None:
        """Fetch the jars, write the settings, and generate a password if there is none."""
        if problem := missing_tools():
            raise UnavailableError(problem)
        _fetch_jars()
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "conf").mkdir(exist_ok=True)
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.memory.pagecache.size": self.memory,
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "dbms.security.http_static_content_security_policy_header": CONTENT_POLICY,
        }
        for connector, port in (("bolt", self.bolt_port), ("http", self.http_port)):
            settings[f"server.{connector}.enabled"] = "true"
            settings[f"server.{connector}.listen_address"] = f"127.0.0.1:{port}"
            settings[f"server.{connector}.advertised_address"] = f"127.0.0.1:{port}"
        lines = [f"{name}={value}\n" for name, value in settings.items()]
        conf = self.home / "conf" / "neo4j.conf"
        files.save({conf: lambda file: file.writelines(lines)}, self.force)
        if not (self.home / "password").exists():
            password = secrets.token_hex(12)
            self.admin("dbms", "set-initial-password", password)
            (self.home / "password").write_text(password)

    @property
    def is_new(self) -> bool:
        """Whether the server has no database yet, so that an import would replace nothing."""
        return not (self.home / "data" / "databases" / "neo4j").exists()

    def fill(self, write_files: Callable[[Path], list[str]]) -> None:
        """Replace the database by an offline import. It is built aside, in case it fails."""
        self.prepare()
        for abandoned in self.home.glob(f"{_SCRATCH}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=self.home) as folder:
            scratch = LocalServer(Path(folder))
            shutil.copytree(self.home / "conf", scratch.home / "conf")
            scratch.admin(*write_files(scratch.home), "--", "neo4j")
            # In this order, `is_new` is true from the first move to the last, in case of a crash.
            for part in ("databases", "transactions"):
                if (place := self.home / "data" / part / "neo4j").exists():
                    place.rename(scratch.home / f"old-{part}")
            for part in ("transactions", "databases"):
                place = self.home / "data" / part / "neo4j"
                place.parent.mkdir(parents=True, exist_ok=True)
                (scratch.home / "data" / part / "neo4j").rename(place)

    def admin(self, *arguments: str) -> None:
        command = self._java("org.neo4j.cli.AdminTool", *arguments)
        _run("neo4j-admin", command, self.home, NEO4J_HOME=str(self.home))

    def start(self) -> None:
        self.prepare()
        log = self.home / "console.log"
        command = self._java(
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={self.home}",
            f"--config-dir={self.home / 'conf'}",
            "--console-mode",
        )
        with log.open("wb") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        give_up = time.monotonic() + _START_SECONDS
        while b"Started." not in log.read_bytes():
            if self.process.poll() is not None or time.monotonic() > give_up:
                self.stop(at_once=True)
                is_taken = b"already in use" in log.read_bytes()
                cause = "one of its ports is taken" if is_taken else f"see {log}"
                raise UnavailableError(f"Neo4j did not start: {cause}.")
            time.sleep(0.2)

    def stop(self, *, at_once: bool = False) -> None:
        """Stop the server. `at_once` kills it, which saves the ten seconds of a clean stop."""
        if self.process:
            (self.process.kill if at_once else self.process.terminate)()
            self.process.wait()

    def _java(self, main_class: str, *arguments: str) -> list[str]:
        opened = (
            f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in ("java.nio", "java.io", "sun.nio.ch")
        )
        return ["java", "-Xmx2g", *opened, "-cp", f"{_jar_folder()}/*", main_class, *arguments]


def _jar_folder() -> Path:
    return files.cache_folder() / f"neo4j-{VERSION}"


def _fetch_jars() -> None:
    jars = _jar_folder()
    if jars.is_dir():
        return
    jars.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jars.parent) as work:
        pom, fetched = Path(work, "pom.xml"), Path(work, "jars")
        pom.write_text(_POM)
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime"]
        _run("Maven", ["mvn", "-q", "-B", *goal, f"-DoutputDirectory={fetched}"], pom.parent)
        if not jars.is_dir():  # Another process may have been quicker.
            fetched.rename(jars)


def _run(name: str, command: list[str], folder: Path, **settings: str) -> None:
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=folder, env=os.environ | settings
    )
    if done.returncode:
        raise UnavailableError(f"{name} failed: {(done.stdout + done.stderr)[-1000:]}")
