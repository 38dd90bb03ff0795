"""How a stack's process is found, started and ended."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from fake_junimo import JunimoError, find_binary, start

WHEEL = os.environ.get("FAKE_JUNIMO_WHEEL")
START = "import fake_junimo; stack = fake_junimo.start(); print(stack.ssh_key, flush=True)"


def test_a_refused_start_gives_the_cause():
    with pytest.raises(JunimoError, match=r"absent\.toml"):
        start(farm="absent.toml")
    with pytest.raises(JunimoError, match="--frm"):
        start(frm="new")


def test_stop_cleans_up_and_later_calls_go_nowhere():
    with start(farm="new", clients=2, set={"steam": "off"}) as stack:
        assert (len(stack.client_urls), stack.state()["flipped"]) == (2, ["steam=off"])
    assert not stack.ssh_key.exists()
    stack.stop()
    with pytest.raises(JunimoError, match="has stopped"):
        stack.reset()


def test_a_stack_ends_with_its_killed_parent():
    with subprocess.Popen([sys.executable, "-c", f"{START}; input()"], stdin=-1, stdout=-1, text=True) as parent:
        key = Path(parent.stdout.readline().strip())
        assert key.exists()
        parent.send_signal(signal.SIGKILL)
    # The keys go when the stack has ended.
    deadline = time.monotonic() + 20
    while key.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_programs_are_installed_as_commands():
    scripts = find_binary("fakectl").parent
    for command, name in [("fakectl", "fakectl"), ("fake-junimo", "fakectl"), ("smoke", "smoke")]:
        assert subprocess.check_output([scripts / command, "--version"], text=True).startswith(name)


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("FAKE_JUNIMO_BINARIES", str(tmp_path))
    with pytest.raises(JunimoError, match=f"fakectl is not in {tmp_path}"):
        start()


@pytest.mark.skipif(not WHEEL, reason="FAKE_JUNIMO_WHEEL names no wheel")
@pytest.mark.parametrize("how", ["--target", "--user"])
def test_the_program_is_found_without_path(how, tmp_path):
    python = Path(sys.base_prefix, "bin", "python3")
    where = {"--target": {"PYTHONPATH": str(tmp_path)}, "--user": {"PYTHONUSERBASE": str(tmp_path)}}[how]
    flags = [f"--target={tmp_path}"] if how == "--target" else ["--user", "--ignore-installed"]
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-index", "--no-compile"]
    subprocess.check_call([*pip, *flags, WHEEL], env={**where, "PIP_BREAK_SYSTEM_PACKAGES": "1"})
    script = f"{START}; print(fake_junimo.find_binary('smoke')); stack.stop()"
    printed = subprocess.check_output([python, "-c", script], env={**where, "PATH": ""}, text=True)
    assert Path(printed.splitlines()[-1]) == tmp_path / "bin" / "smoke"
