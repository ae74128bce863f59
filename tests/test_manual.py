"""The manual is true: its links lead somewhere, its commands parse, and its examples run."""

import re
import runpy
import shlex
import shutil
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

from socialrl.cli import app

from fake_server import FakeServer, haggler
from support import SAMPLES, slow, socialrl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NAMES = [page.relative_to(ROOT).as_posix() for page in PAGES]
each_page = pytest.mark.parametrize("page", PAGES, ids=NAMES)

COMMAND_LINE = typer.main.get_command(app)
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
# These need a person, a server, a download or the reader's own files. They are only parsed.
NOT_RUN = re.compile(
    r"^(serve|spar|finetune) |^serve$|anthropic:|hf:|agent http|tcp://|\b[A-Z]{3,}(:|/|$| )(?<!EUR)"
    r"|my_package|runs/mine|sales\.xlsx|path/to|--fail-under"
)
SMALLER = {
    "bench": "--limit 4",
    "tournament": "--limit 2",
    "train": "--iterations 1 --scenarios 24 --test-scenarios 2",
    "sweep": "--iterations 1 --scenarios 24 --test-scenarios 12 --seeds 1",
    "market collude": "--runs 2 --variant-runs 2",
}


def commands_in(script):
    """The arguments of each `socialrl` command, and of each `echo` that adds to a file."""
    script = script.replace("\\\n", " ").replace("python3 run.py ", "")
    for line in re.split(r"\n|&&", script):
        if line.split()[:1] in (["socialrl"], ["echo"]):
            yield shlex.split(line, comments=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)" ]+)', BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert [name for name in NAMES[1:] if name not in PAGES[0].read_text()] == []


def test_pages_that_the_source_names_exist():
    sources = [path.read_text() for path in (ROOT / "src").rglob("*.py")]
    assert set(re.findall(r"docs/[\w/-]+\.md", "\n".join(sources))) <= set(NAMES)


@each_page
def test_commands_and_their_flags_exist(page):
    text = page.read_text()
    scripts = [body for kind, body in BLOCK.findall(text) if kind == "sh"]
    scripts += re.findall(r"`(socialrl (?!receipt 1)[^`]+)`", BLOCK.sub("", text))
    for program, *arguments in commands_in("\n".join(scripts)):
        command = COMMAND_LINE
        while program == "socialrl" and arguments and hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in arguments if word.startswith("--")} <= known, arguments


@slow
@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    blocks = BLOCK.findall(page.read_text())
    if any("negmas" in body for _, body in blocks) and not find_spec("negmas"):
        pytest.skip("needs the extras")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    socialrl("examples")
    shutil.copytree(SAMPLES / "tasks", "tests/samples/tasks")
    shutil.copy(SAMPLES / "tasks" / "market.yaml", "tasks.yaml")
    with FakeServer(haggler) as server:
        for kind, body in blocks:
            if kind == "python" and "exploitability(" not in body:  # which trains for minutes
                run_python(body)
            elif kind == "sh":
                served = re.sub(r"openai:\S+", server.spec, body)
                for words in commands_in(served):
                    run_command(*words)


def run_python(source):
    """A block that opens with a file's name is saved under it, for the commands that follow."""
    named = re.match(r"# (\w+\.py)\n", source)
    path = Path(named[1] if named else "example.py")
    path.write_text(source)
    runpy.run_path(str(path))


def run_command(program, *arguments):
    line = " ".join(arguments)
    if program == "echo":
        with Path(arguments[-1]).open("a") as file, redirect_stdout(file):
            print(arguments[0])
    elif not NOT_RUN.search(line):
        smaller = next((flags for start, flags in SMALLER.items() if line.startswith(start)), "")
        socialrl(*arguments, *smaller.split())
