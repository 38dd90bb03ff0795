import pytest
from panel import Server, create_panel

KEY = "made-up-key"
pytestmark = pytest.mark.junimo(env={"API_KEY": KEY})


def test_an_admin_is_named_by_an_exact_id(junimo):
    junimo.join("Alice")
    alice = junimo.state()["farm"]["farmhands"][0]
    create_panel(Server(junimo.server_url, KEY)).test_client().post("/admins", json={"id": str(alice["id"])})
    junimo.verify("POST", "/roles/admin", query={"playerId": alice["id"]}, key="right", outcome="succeeded")
    assert junimo.state()["farm"]["farmhands"][0]["admin"]


def test_the_time_is_set_once_and_with_a_length(junimo):
    create_panel(Server(junimo.server_url, KEY)).test_client().post("/time", json={"time": 1800})
    junimo.verify("POST", "/time", headers={"Content-Length": "0"}, times=1)
    assert junimo.state()["farm"]["time_of_day"] == 1800


def test_a_farmhand_is_deleted(junimo):
    answer = create_panel(Server(junimo.server_url, KEY)).test_client().delete("/farmhands/Bob Smith")
    assert answer.status_code == 200
    assert "Bob Smith" not in [farmhand["name"] for farmhand in junimo.state()["farm"]["farmhands"]]


def test_a_refusal_with_status_200_is_no_success(junimo):
    junimo.join("Alice")
    answer = create_panel(Server(junimo.server_url, KEY)).test_client().delete("/farmhands/Alice")
    junimo.verify("DELETE", "/farmhands", status=200, outcome="refused")
    assert answer.status_code == 409
    assert "online" in answer.json["error"]


def test_a_command_that_fails_is_not_sent_again(junimo):
    junimo.stub("POST", "/time", status=503, times=1)
    answer = create_panel(Server(junimo.server_url, KEY)).test_client().post("/time", json={"time": 1800})
    assert answer.status_code == 502
    junimo.verify("POST", "/time", times=1)
