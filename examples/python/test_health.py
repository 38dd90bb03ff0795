"""Run with: pytest (fakectl must be on the PATH)."""

import json
import subprocess
from collections.abc import Iterator
from urllib.request import urlopen

import pytest


@pytest.fixture
def junimo(monkeypatch: pytest.MonkeyPatch) -> Iterator[str]:
    """The API's URL of a stack that belongs to one test."""
    # --exit-with-parent stops the stack even if pytest is killed.
    up = "fakectl up --detach --exit-with-parent --json --ports auto --farm sample"
    stack = json.loads(subprocess.check_output(up.split()))
    monkeypatch.setenv("FAKECTL_URL", stack["control"])
    yield stack["server"]
    subprocess.check_call(["fakectl", "down"])


def test_a_frozen_game_still_answers_200(junimo: str) -> None:
    subprocess.check_call(["fakectl", "freeze", "on"])
    subprocess.check_call(["fakectl", "clock", "advance", "6s"])
    with urlopen(f"{junimo}/health") as health:
        assert (health.status, json.load(health)["isFrozen"]) == (200, True)
