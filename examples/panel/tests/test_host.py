from pathlib import Path

import pytest
from panel import Host, Server, create_panel

COMPOSE_FILE = Path(__file__).parent.parent / "compose.yml"
# Points `docker compose` at the fake host.
pytestmark = pytest.mark.usefixtures("junimo_env")


def test_a_backup_is_listed_and_brings_back_its_day(junimo, tmp_path):
    panel = create_panel(Server(junimo.server_url), host=Host(COMPOSE_FILE, tmp_path)).test_client()
    save = junimo.state()["farm"]["save"]
    panel.post("/backups", json={"save": save})
    junimo.next_day(3)
    assert panel.get("/saves").json == {
        "saves": [save],
        "backups": [{"id": 1, "farm": "Junimo", "date": "spring 3, year 1"}],
    }
    assert panel.post("/restore", json={"backup": 1}).json == {}
    assert "spring 3, year 1" in panel.get("/").text


def test_a_damaged_save_is_no_backup(junimo, tmp_path):
    panel = create_panel(Server(junimo.server_url), host=Host(COMPOSE_FILE, tmp_path)).test_client()
    junimo.set("save-file", "cut")
    assert "is damaged" in panel.post("/backups", json={"save": junimo.state()["farm"]["save"]}).json["error"]
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_backup_stops_nothing(junimo, tmp_path):
    panel = create_panel(Server(junimo.server_url), host=Host(COMPOSE_FILE, tmp_path)).test_client()
    assert panel.post("/restore", json={"backup": 7}).status_code == 409
    junimo.verify("POST", service="host", times=0)


def test_a_restart_applies_a_new_key_and_keeps_the_farm(junimo, tmp_path, monkeypatch):
    panel = create_panel(Server(junimo.server_url), host=Host(COMPOSE_FILE, tmp_path)).test_client()
    junimo.join("Alice")
    junimo.next_day()
    monkeypatch.setenv("API_KEY", "a-new-key")
    monkeypatch.setenv("VNC_PASSWORD", "made-up")
    assert panel.post("/restart", json={}).json == {}
    assert "refuses the API key" in panel.get("/").text
    status = Server(junimo.server_url, "a-new-key").call("GET", "/status")
    assert (status["day"], status["playerCount"]) == (4, 0)


def test_a_daemon_that_is_down_is_told(junimo, tmp_path):
    panel = create_panel(Server(junimo.server_url), host=Host(COMPOSE_FILE, tmp_path)).test_client()
    junimo.set("docker", "off")
    answer = panel.post("/restart", json={})
    assert (answer.status_code, "docker compose up failed" in answer.json["error"]) == (502, True)
