"""The client against a real stack. Like the other files here, it runs on the installed wheel."""

import inspect
import json
import re
import socket
import threading
import typing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from fake_junimo import Control, JunimoError, VerificationError, types

ALICE = 2000000000000000002


def get(url, **request):
    with urlopen(Request(url, **request)) as answer:
        return json.load(answer)


def test_players_chat_and_the_console(junimo):
    junimo.join("Zoë")
    assert junimo.state()["farm"]["players"] == ["Zoë"]
    assert any("!invitecode" in line for line in junimo.say("Zoë", "!help"))
    junimo.say("Zoë", "héllo 🌱")
    assert junimo.chat()[-1] == {"from": "Zoë", "text": "héllo 🌱"}
    assert any("Junimo" in line for line in junimo.console("info"))
    assert any("XACT" in line for line in junimo.logs())
    assert junimo.logs("steam") != junimo.logs()
    junimo.leave("Zoë")
    junimo.bots(2)
    assert junimo.state()["farm"]["bots"] == 2


@pytest.mark.junimo(seed=2**64 - 1)
def test_ids_are_exact_both_ways(junimo):
    state = junimo.state()
    assert (state["seed"], state["farm"]["farmhands"][0]["id"]) == (2**64 - 1, ALICE)
    junimo.stub("GET", "/players", merge={"players": [{"id": ALICE + 1}]})
    assert get(f"{junimo.server_url}/players")["players"] == [{"id": ALICE + 1}]


@pytest.mark.junimo(clock="manual")
def test_a_switch_lasts_as_long_as_asked(junimo):
    assert junimo.set("freeze", "on", lasting="10s")["value"] == "on"
    assert junimo.advance("6s")["flipped"] == ["freeze=on"]
    assert get(f"{junimo.server_url}/health")["isFrozen"]
    assert junimo.advance("6s")["flipped"] == []
    assert [flip["value"] for flip in junimo.flips() if flip["service"] == "server"] == ["on", "off"]
    junimo.set("refuse", "on", only="steam")
    (refuse,) = (switch for switch in junimo.switches() if switch["name"] == "refuse")
    assert (refuse["services"]["steam"], refuse["services"]["server"]) == ("on", "off")


def test_stubs(junimo):
    teapot = junimo.stub(None, "/status", status=418, body={"tea": True}, headers={"Retry-After": "7"})
    junimo.stub("GET", "/stats", merge={"tps": 12}, times=1)
    with pytest.raises(HTTPError) as refusal:
        get(f"{junimo.server_url}/status")
    with refusal.value as answer:
        assert (answer.status, answer.headers["Retry-After"], json.load(answer)) == (418, "7", {"tea": True})
    assert [get(f"{junimo.server_url}/stats")["tps"] for _ in range(2)] == [12, 60]
    assert [stub["hits"] for stub in junimo.stubs()] == [1]
    junimo.remove_stub(teapot)
    assert get(f"{junimo.server_url}/status")["isReady"]
    junimo.stub("GET", "/status", status=500)
    junimo.clear_stubs()
    assert junimo.stubs() == []


@pytest.mark.junimo(env={"API_KEY": "made-up-key"})
def test_verify_matches_on_each_part(junimo):
    headers = {"Authorization": "Bearer made-up-key", "X-Panel": "1"}
    get(f"{junimo.server_url}/time?value=900", data=b'{"a": 1, "b": 2}', headers=headers)
    right = {"query": {"value": 900}, "headers": {"x-panel": "1"}, "body_json": {"a": 1}, "outcome": "succeeded"}
    right |= {"key": "right", "status": 200, "times": 1, "service": "server", "after": 0}
    wrong = {"query": {"value": 901}, "headers": {"x-panel": "2"}, "body_json": {"a": 2}, "outcome": "refused"}
    wrong |= {"key": "wrong", "status": 201, "times": 0, "service": "steam", "after": 10**9}
    assert junimo.verify("POST", "/time", **right) == junimo.calls(path="/time") == junimo.next_calls(path="/time")
    for name, value in wrong.items():
        with pytest.raises(VerificationError):
            junimo.verify("POST", "/time", **{**right, name: value})
    junimo.clear_calls()
    assert junimo.calls() == []


def test_verify_leaves_out_the_servers_own_calls_to_the_sidecar(junimo):
    junimo.verify("GET", "/health", times=0)
    junimo.verify("GET", "/health", service=None)


def test_a_thread_that_waits_holds_up_no_other(junimo):
    found = []
    waiting = threading.Thread(target=lambda: found.extend(junimo.verify("JOIN", "Alice", within="30s")))
    waiting.start()
    junimo.join("Alice")
    waiting.join()
    assert len(found) == 1


def test_the_clock_and_other_farms(junimo, tmp_path):
    assert junimo.next_day(2)["farm"]["day"] == 5
    assert (junimo.jump(), junimo.stop_jump()) == (None, None)
    assert junimo.reset("new", date="fall 12")["farm"]["date"] == "fall 12, year 1"
    (tmp_path / "my farm.toml").write_text('format = 1\nname = "Hollow"\n')
    assert junimo.reset(tmp_path / "my farm.toml")["farm"]["name"] == "Hollow"
    with pytest.raises(JunimoError, match=r"absent\.toml"):
        junimo.reset(tmp_path / "absent.toml")
    assert junimo.reset()["farm"]["date"] == "spring 3, year 1"


@pytest.mark.junimo(clock="manual")
def test_scenarios(junimo):
    assert "frozen-night" in [scenario["name"] for scenario in junimo.scenarios()]
    assert "freeze" in junimo.chaos(seed=1, flips=2, every="1s", among=["freeze"])
    junimo.play("1s set freeze on\n1h set freeze off")
    assert junimo.advance("2s")["flipped"] == ["freeze=on"]
    assert junimo.progress()["done"] == 1
    assert not junimo.stop_scenario()["playing"]


def test_errors_carry_the_stacks_words(junimo):
    with pytest.raises(JunimoError, match="freeze") as misspelt:
        junimo.set("frieze", "on")
    with pytest.raises(JunimoError, match="Nobody") as refused:
        junimo.leave("Nobody")
    assert (misspelt.value.status, refused.value.status) == (400, 409)
    with pytest.raises(JunimoError, match=re.escape("b c?")):
        junimo.set("b c?", "on")
    get(f"{junimo.server_url}/players")
    with pytest.raises(AssertionError, match=r"nearest[\s\S]*GET /players"):
        junimo.verify("GET", "/player")


def test_control_finds_a_stack_by_the_environment(junimo_env, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    with Control() as control:
        control.join("Alice")
    assert junimo_env.state()["farm"]["players"] == ["Alice"]


def test_a_closed_port_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(JunimoError, match=f"no stack answers at {url}"):
            Control(url).state()


def test_one_connection_is_kept_and_replaced_once_it_is_closed(junimo, monkeypatch):
    made, connect = [], HTTPConnection.connect
    monkeypatch.setattr(HTTPConnection, "connect", lambda self: (made.append(self), connect(self)))
    with Control(junimo.control_url) as control:
        control.state()
        control.state()
        assert len(made) == 1
        # The stack then closes it, as it does with one that is idle.
        made[0].sock.shutdown(socket.SHUT_WR)
        control.join("Alice")
    assert len(made) == 2
    junimo.verify("JOIN", "Alice", times=1)


def test_each_route_has_a_method(junimo):
    source = inspect.getsource(Control)
    routes = junimo.request("GET", "/openapi.json")["paths"]
    pattern = {path: re.sub(r"\{\w+\}", r"\\{.*\\}", path) for path in routes}
    lacking = {
        f"{method.upper()} {path}"
        for path, methods in routes.items()
        for method in methods
        if not re.search(f'"{method.upper()}", f?"{pattern[path]}["?]', source)
    }
    assert lacking <= {"GET /openapi.json", "GET /usage", "GET /addresses", "POST /down", "PUT /switches/{name}/rules"}


def test_the_types_name_what_the_stack_sends(junimo):
    junimo.set("latency", "1ms")
    get(f"{junimo.server_url}/status")
    state, call, route = junimo.state(), junimo.calls()[-1], junimo.why("GET", "/status")[0]
    samples = {
        types.Addresses: junimo.addresses,
        types.State: state,
        types.Farm: state["farm"],
        types.Farmhand: state["farm"]["farmhands"][0],
        types.Call: call,
        types.Request: call["request"],
        types.Body: call["response"],
        types.Stub: junimo.stub("GET", "/status", status=500),
        types.Switch: junimo.switches()[0],
        types.Flip: junimo.flips()[0],
        types.Route: route,
        types.Behaviour: junimo.behaviours()[0],
        types.Progress: junimo.progress(),
    }
    for kind, sample in samples.items():
        assert typing.get_type_hints(kind).keys() <= sample.keys(), kind
