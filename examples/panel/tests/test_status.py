import pytest
from panel import Server, create_panel


def test_the_page_shows_the_farm_and_who_is_online(junimo):
    junimo.join("Alice")
    page = create_panel(Server(junimo.server_url)).test_client().get("/").text
    assert "All is well." in page
    assert "Junimo Farm" in page
    assert '<li data-id="2000000000000000002">Alice</li>' in page


@pytest.mark.junimo(date="winter 28")
def test_the_year_turns(junimo):
    junimo.next_day()
    assert "spring 1, year 2" in create_panel(Server(junimo.server_url)).test_client().get("/").text


def test_a_name_stays_text(junimo):
    junimo.join("<b>Eve")
    assert "&lt;b&gt;Eve" in create_panel(Server(junimo.server_url)).test_client().get("/").text


def test_without_steam_the_other_invite_code_is_shown(junimo):
    junimo.set("steam", "off")
    assert "Invite code: G" in create_panel(Server(junimo.server_url)).test_client().get("/").text


def test_a_frozen_game_is_noticed(junimo):
    junimo.set("freeze", "on")
    junimo.advance("6s")
    assert "The game is frozen." in create_panel(Server(junimo.server_url)).test_client().get("/").text


def test_a_slow_game_is_noticed_until_it_recovers(junimo):
    panel = create_panel(Server(junimo.server_url)).test_client()
    junimo.stub("GET", "/stats", merge={"tps": 12}, times=1)
    assert "slow: 12 ticks" in panel.get("/").text
    assert "All is well." in panel.get("/").text


@pytest.mark.parametrize(
    ("switch", "value"),
    [("refuse", "on"), ("connection-reset", "on"), ("cut-reply", "on"), ("empty-reply", "on"), ("latency", "1m")],
)
def test_the_page_outlives_a_broken_connection(junimo, switch, value):
    junimo.set(switch, value)
    page = create_panel(Server(junimo.server_url, timeout=0.2)).test_client().get("/")
    assert (page.status_code, "The server does not answer." in page.text) == (200, True)


def test_a_proxys_error_page_is_not_parsed(junimo):
    junimo.stub("GET", "/status", status=502, body="<h1>Bad Gateway</h1>")
    assert "The server answers 502." in create_panel(Server(junimo.server_url)).test_client().get("/").text


@pytest.mark.junimo(env={"API_KEY": "made-up-key"})
def test_a_wrong_key_is_named_and_not_tried_again(junimo):
    page = create_panel(Server(junimo.server_url, "another-key")).test_client().get("/").text
    assert "refuses the API key" in page
    junimo.verify(key="wrong", times=1)
