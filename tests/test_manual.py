"""The manual's examples run on the demo, and print what it shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def in_demo_folder(tmp_path):
    generated = shutil.ignore_patterns("*.db*", "*.html")
    shutil.copytree(ROOT / "examples/oxygen", tmp_path, dirs_exist_ok=True, ignore=generated)


def blocks(page, kinds):
    return re.findall(rf"```(?:{kinds})\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip(" .─")]


@pytest.mark.parametrize(
    "page", ["tutorial.md", "commands.md", "briefing.md", "time.md", "watching.md", "digest.md"]
)
def test_commands_run_and_begin_as_the_manual_shows(cli, page):
    if page in ("time.md", "watching.md", "digest.md"):
        cli("scan")
    examples = [
        example
        for block in blocks(f"docs/{page}", "console|sh")
        for example in re.split(r"(?m)^(?:\$ )?weaksignal ", block)[1:]
    ]
    assert examples
    for example in examples:
        command, _, shown = example.partition("\n")
        outcome = cli(*shlex.split(command))
        assert outcome.code == 0, outcome.err
        # Further down, a score's last digit may depend on the processor.
        opening = lines(shown)[:2]
        assert lines(outcome.out)[: len(opening)] == opening


def test_the_python_example_prints_what_the_manual_shows(capsys):
    code, shown = blocks("docs/python.md", "python|text")
    exec(code)
    assert lines(capsys.readouterr().out) == lines(shown) != []


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
                anchors = {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
                assert anchor in anchors, (page.name, path, anchor)
