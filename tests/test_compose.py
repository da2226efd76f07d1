"""No Docker engine is needed: the file is checked, and its commands run against the test server."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx2
import yaml

from bench.support import free_port
from citewalk.graph.stores.neo4j.local import CONTENT_POLICY, VERSION
from tests.support import ROOT, running, unavailable

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_compose_accepts_the_file_and_insists_on_a_password():
    if not shutil.which("docker-compose"):
        unavailable("there is no docker-compose on the PATH")
    command = ["docker-compose", "config", "-q"]
    with_password = os.environ | {"CITEWALK_NEO4J_PASSWORD": "long-enough"}
    assert subprocess.run(command, cwd=ROOT, env=with_password).returncode == 0
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode != 0


def test_the_services_keep_to_this_machine():
    ports = [port for service in SERVICES.values() for port in service.get("ports", ())]
    assert [port.split(":")[0] for port in ports] == ["127.0.0.1"] * 3
    assert VERSION in SERVICES["neo4j"]["image"]
    assert CONTENT_POLICY in SERVICES["neo4j"]["environment"].values()


def test_the_start_up_commands_give_a_loaded_api(neo4j, store):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | neo4j.environment | {"CITEWALK_STORE": str(store), "PATH": path}
    load = [word.replace("$$", "$") for word in SERVICES["load"]["command"]]
    for _start in range(2):
        subprocess.run(load, env=environment, check=True, capture_output=True)
    port = str(free_port())
    local = {"0.0.0.0": "127.0.0.1", "8000": port}
    serve = [local.get(word, word) for word in SERVICES["api"]["command"][1:]]
    with running(*serve, **neo4j.environment) as api:
        api.stderr.readline()
        check = SERVICES["api"]["healthcheck"]["test"][-1].replace("8000", port)
        subprocess.run([sys.executable, "-c", check], check=True)
        assert httpx2.get(f"http://127.0.0.1:{port}/api/v1/stats").json()["results"] == 23
