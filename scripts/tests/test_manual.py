"""The manual's links, and the runner of its tutorials. scripts/package-tests.sh runs the tutorials themselves."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from links import broken_links, parse, relative_links


def pages(pattern):
    files = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", pattern]
    return {ROOT / name for name in subprocess.check_output(files, cwd=ROOT, text=True).split("\0") if name}


def test_every_link_holds():
    assert ROOT / "README.md" in pages("*.md")
    assert broken_links(pages("*.md")) == []


def test_every_page_is_in_a_table_of_the_readme():
    tokens = parse(ROOT / "README.md")
    manual = tokens[[token.content for token in tokens].index("The manual") :]
    assert pages("docs/*.md") - {ROOT / link for link in relative_links(manual)} == set()


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other page.md").write_text("# The `--keep` flag, again\n# Twice\n# Twice\n```sh\n# comment\n```\n")
    good = ["other%20page.md#the---keep-flag-again", "other%20page.md#twice-1", "#here", "https://example.com/x.md"]
    bad = ["gone.md", "#gone", "other%20page.md#twice-2", "other%20page.md#comment"]
    page = tmp_path / "page.md"
    page.write_text("# Here\n" + "".join(f"[a]({link})\n" for link in good + bad) + "`[a](code.md)` ![a](gone.png)")
    assert broken_links([page]) == [f"{page}: {link.replace('%20', ' ')}" for link in [*bad, "gone.png"]]


def follow(folder, commands, *flags, before=""):
    page = folder / "page.md"
    page.write_text(f"{before}```console\n{commands}\n```\n", encoding="utf-8")
    runner = [sys.executable, ROOT / "scripts/tutorials.py", folder, page, *flags]
    variables = {**os.environ, "FAKECTL_URL": "http://127.0.0.1:1"}
    return subprocess.run(runner, env=variables, capture_output=True, text=True, timeout=120, check=False)


@pytest.mark.parametrize(
    "commands",
    [
        "$ seq 4\n1\n[…]\n4",
        "$ echo took 12 ms\ntook […] ms",
        "$ echo one \\\n    two >&2\none two",
        "$ (exit 3)\n$ echo $?\n3",
        "$ cat note.txt\nsaved",
        "$ INNER=yes bash\n$ echo $INNER\nyes\n$ exit\n$ echo $INNER.\n.",
        "$ echo $FAKECTL_URL.\n.",
    ],
)
def test_a_true_tutorial_passes(tmp_path, commands):
    done = follow(tmp_path, commands, before="```text file=note.txt\nsaved\n```\n```sh\nfalse\n```\n")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ("$ true\n$ echo new\nold", "line 3: `echo new` is shown to print:\nold\n\nbut it printed:\nnew"),
        ("$ seq 3\n1\n2", "but it printed"),
        ("$ seq 2\n1\n2\n3", "but it printed"),
        ("$ seq 3\n1[…]3", "but it printed"),
        ("$ echo abc\na.c", "but it printed"),
        ("$ false\n[…]", "exited 1"),
        ("$ false\n$ echo $?\n0", "but it printed"),
        ("$ exit", "ended the shell"),
        ("echo", "this output has no command"),
    ],
)
def test_a_stale_tutorial_fails(tmp_path, commands, cause):
    done = follow(tmp_path, commands)
    assert done.returncode == 1
    assert cause in done.stderr


@pytest.mark.parametrize(("last", "cause"), [("false", "exited 1"), ("sleep 600", "did not end")])
def test_a_failure_leaves_no_stack_and_no_folder(tmp_path, last, cause):
    note = f'printf "%s\\n" "$HOME" "$JUNIMO_SSH_KEY" >{tmp_path}/made'
    done = follow(tmp_path, f"$ FAKE_LOG=off fakectl exec -- bash\n[…]\n$ {note}\n$ {last}", "--timeout=5")
    assert cause in done.stderr
    home, key = (tmp_path / "made").read_text().splitlines()
    assert not Path(home).exists()
    assert not Path(key).exists()
