import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from citewalk.api.cli.main import app
from citewalk.api.demo import load_examples
from citewalk.graph.model.text import slug
from citewalk.loaders.registry import FORMATS
from tests.support import ROOT, running, serving

README = (ROOT / "README.md").read_text()
PAGES = {path.stem: path.read_text() for path in (ROOT / "docs").glob("*.md")}
GUIDES = "".join(text for name, text in PAGES.items() if name != "commands")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def follow(cli, monkeypatch):
    """Runs a page's commands in order. A line with `$` is followed by its output.

    In a `console` block, that output is an error.
    """

    def run(command, fails=False):
        store = os.environ.get("CITEWALK_STORE", "citewalk.db")
        match shlex.split(command, comments=True):
            case ["export", setting]:
                monkeypatch.setenv(*setting.split("="))
            case ["make", target]:
                subprocess.run(["make", "-n", target], cwd=ROOT, check=True, capture_output=True)
            case ["citewalk", "serve"]:
                with serving() as address:
                    assert address.startswith("http://127.0.0.1:")
            case ["citewalk", "get", *arguments]:
                with running("get", *arguments) as process:
                    assert process.wait() == 0
            case ["citewalk", *arguments]:
                result = cli(*arguments, CITEWALK_STORE=store, COLUMNS="100")
                assert bool(result.exit_code) == fails, (command, result.output)
                return result.stderr if fails else result.stdout
            case words:
                assert words in ([], ["source", ".venv/bin/activate"])
        return ""

    def follow(page):
        for language, text in re.findall(r"```(sh|text|console)\n(.*?)```", page, re.DOTALL):
            command, _, shown = text.partition("\n")
            if language != "sh":
                printed = " ".join(run(command.removeprefix("$ "), language == "console").split())
                assert all(" ".join(part.split()) in printed for part in shown.split("[…]")), (
                    printed
                )
            else:
                for line in text.splitlines():
                    run(line)

    return follow


def test_the_readmes_commands_run_and_print_what_it_shows(
    cli, follow, save, services, hub, tmp_path
):
    cli("demo")
    save("mine.csv", "Model,Top 1 Accuracy\nMine,80\n")
    save("draft.bib", "@article{a, title={A Paper That We Cite}, doi={10.1000/a}}")
    shutil.copy(ROOT / "api/demo/draft.tex", save("api/demo/draft.tex", ""))
    follow(README)
    assert "<svg" in (tmp_path / "path.html").read_text()
    assert "Mine (ours) &" in (tmp_path / "table.tex").read_text()
    assert "Lineage of" in (tmp_path / "lineage.html").read_text()


def test_the_tutorial_can_be_followed(follow, save, tmp_path):
    for name, text in zip(
        ("mine.csv", "mine.bib"), blocks(PAGES["tutorial"], "(?:csv|bibtex)"), strict=True
    ):
        save(name, text)
    follow(PAGES["tutorial"].partition("## Ask in the Neo4j Browser")[0])
    assert "MyNet" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("name", sorted(PAGES.keys() - {"commands", "extending", "tutorial"}))
def test_a_pages_examples_print_what_it_shows(cli, follow, save, monkeypatch, capsys, name):
    load_examples(Path("citewalk-demo.db"))
    monkeypatch.setenv("CITEWALK_STORE", "citewalk-demo.db")
    shutil.copy(ROOT / "api/demo/draft.tex", save("api/demo/draft.tex", ""))
    save("notes.md", "My own notes.")
    save("runs.csv", "".join(blocks(PAGES[name], "csv")))
    follow(PAGES[name])
    for code in blocks(PAGES[name], "python"):
        exec(code, {})
        assert re.search(r"OPT +12.9", capsys.readouterr().out)


def test_the_command_reference_is_current():
    arguments = "citewalk.api.cli.main utils docs --name citewalk --title Commands".split()  # noqa: SIM905
    fresh = subprocess.run(
        [sys.executable, "-m", "typer", *arguments], capture_output=True, text=True
    )
    assert fresh.stdout.strip() == PAGES["commands"].strip(), "make docs"


def test_every_command_format_and_setting_is_explained():
    commands = list(typer.main.get_command(app).commands)
    settings = re.findall(r'_setting\("(\w+)"\)', (ROOT / "api" / "settings.py").read_text())
    names = [*commands, *(known.name for known in FORMATS), *(f"CITEWALK_{s}" for s in settings)]
    assert [n for n in names if not re.search(rf"(`|citewalk ){n}[` \n]", GUIDES)] == []


def test_every_page_is_listed_and_every_link_leads_somewhere():
    assert [name for name in PAGES if f"(docs/{name}.md)" not in README] == []
    for folder, text in ((ROOT, README), (ROOT / "docs", GUIDES)):
        for file, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", text):
            assert (folder / file).exists()
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", (folder / file).read_text())
                assert anchor in map(slug, headings), file
