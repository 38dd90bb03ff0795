import pytest
from panel import Relay, Server, create_panel
from panel.errors import Unreachable

KEY = "made-up-key"
pytestmark = pytest.mark.junimo(env={"API_KEY": KEY})


def test_the_panel_and_a_player_talk(junimo):
    junimo.join("Alice")
    with Relay(junimo.websocket_url, KEY) as relay:
        panel = create_panel(Server(junimo.server_url, KEY), relay).test_client()
        panel.post("/chat", json={"author": "Admin", "text": "Restart at noon"})
        junimo.verify("WS", "chat_send", body_json={"payload": {"author": "Admin"}}, within="10s")
        junimo.say("Alice", "Thanks")
        assert panel.get("/chat").json == [{"number": 1, "author": "Alice", "text": "Thanks"}]
    assert [line["text"] for line in junimo.chat()] == ["Restart at noon", "Thanks"]


@pytest.mark.parametrize(("switch", "value"), [("ws-drop", "on"), ("ws-close", "1011"), ("ws-malformed", "on")])
def test_the_relay_connects_again(junimo, switch, value):
    junimo.join("Alice")
    with Relay(junimo.websocket_url, KEY, retry=0.05) as relay:
        junimo.verify("WS", "auth", within="10s")
        junimo.set(switch, value)
        junimo.verify("WS", "auth", at_least=2, within="10s")
        junimo.say("Alice", "Still there?")
        assert [line.text for line in relay.lines()] == ["Still there?"]


def test_the_relay_gives_up_a_silent_connection(junimo):
    with Relay(junimo.websocket_url, KEY, retry=0.05, quiet=0.1):
        junimo.verify("WS", "auth", within="10s")
        junimo.set("ws-silence", "on")
        junimo.clear_calls()
        junimo.verify("GET", "/ws", within="10s")


def test_the_relay_waits_for_a_server_that_is_down(junimo):
    junimo.set("refuse", "on")
    with Relay(junimo.websocket_url, KEY, retry=0.05) as relay:
        with pytest.raises(Unreachable):
            relay.send("Admin", "Too early", wait=0.1)
        junimo.set("refuse", "off")
        relay.send("Admin", "Back again")
        junimo.verify("WS", "chat_send", times=1, within="10s")
    assert junimo.chat() == [{"from": "Admin", "text": "Back again"}]


def test_nothing_is_sent_after_a_wrong_key(junimo):
    with Relay(junimo.websocket_url, "another-key") as relay:
        junimo.verify("WS", "auth", key="wrong", within="10s")
        with pytest.raises(Unreachable):
            relay.send("Admin", "Hello", wait=0.1)
