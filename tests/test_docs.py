import re
import shlex
import subprocess
import sys

from citewalk.loaders.registry import FORMATS
from tests.support import ROOT

README = (ROOT / "README.md").read_text()
DOCS = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))


def test_the_command_reference_is_current():
    arguments = "citewalk.api.cli.main utils docs --name citewalk --title Commands".split()  # noqa: SIM905
    fresh = subprocess.run(
        [sys.executable, "-m", "typer", *arguments], capture_output=True, text=True
    )
    assert fresh.stdout.strip() == (ROOT / "docs" / "commands.md").read_text().strip(), "make docs"


def test_every_format_and_setting_is_documented():
    settings = re.findall(r'_setting\("(\w+)"\)', (ROOT / "api" / "settings.py").read_text())
    names = [*(known.name for known in FORMATS), *(f"CITEWALK_{name}" for name in settings)]
    assert [name for name in names if f"`{name}`" not in DOCS] == []


def test_the_readme_shows_real_output(cli, store):
    cli("demo", "--store", store)
    command, shown = re.search(r"\$ citewalk (.*?)\n(.*?)```", README, re.DOTALL).groups()
    assert shown.split() == cli(*shlex.split(command), COLUMNS="100").stdout.split()
