"""The fixture, as pytest runs it."""

import re
import subprocess
from urllib.request import urlopen

import pytest
from fake_junimo import find_binary, start


def test_options_come_from_the_fixture_and_from_each_marker(pytester):
    pytester.makepyfile("""
        import pytest

        pytestmark = pytest.mark.junimo(farm="new", set={"steam": "off"})

        @pytest.fixture
        def junimo_options():
            return {"seed": 7, "farm": "sample"}

        @pytest.mark.junimo(set={"latency": "1ms"}, date="fall 2")
        def test_merged(junimo):
            state = junimo.state()
            assert (state["seed"], state["farm"]["season"]) == (7, "fall")
            assert state["flipped"] == ["latency=1ms", "steam=off"]
            assert "Alice" not in str(state)

        @pytest.mark.junimo("sample")
        def test_positional(junimo): ...

        @pytest.mark.junimo(clock="sundial")
        def test_wrong(junimo): ...
    """)
    result = pytester.runpytest("--strict-markers")
    result.assert_outcomes(passed=1, errors=2)
    result.stdout.fnmatch_lines(["*takes only keywords*", "*JunimoError*sundial*"])


def test_a_stack_is_kept_only_where_a_reset_will_do(pytester):
    pytester.makefile(".toml", farm='format = 1\nname = "First"')
    pytester.makepyfile("""
        import pathlib, pytest

        seen = []

        def is_new(junimo):
            seen.append(junimo.addresses["pid"])
            return seen.count(seen[-1]) == 1

        def test_first(junimo):
            assert is_new(junimo)

        def test_same_options(junimo):
            assert not is_new(junimo)
            junimo.stop()

        def test_after_a_stop(junimo):
            assert is_new(junimo)

        @pytest.mark.junimo(fresh=True)
        def test_fresh(junimo):
            assert is_new(junimo)

        def test_after_fresh(junimo):
            assert is_new(junimo)

        @pytest.mark.junimo(farm="farm.toml")
        @pytest.mark.parametrize("name", ["First", "Second"])
        def test_a_file_is_read_again(junimo, name):
            assert junimo.state()["farm"]["name"] == name
            pathlib.Path("farm.toml").write_text('format = 1\\nname = "Second"')
    """)
    pytester.runpytest().assert_outcomes(passed=7)


def test_a_failure_shows_the_journal(pytester):
    pytester.makepyfile("""
        def test_fails(junimo):
            junimo.join("Alice")
            junimo.verify("POST", "/time")
    """)
    result = pytester.runpytest()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*POST /time*", "*The last calls to junimo*", "*server 200 JOIN 'Alice'"])
    result.stdout.no_fnmatch_line("*_transport.py*")


def test_smoke_remembers_no_farm_of_an_earlier_test(pytester):
    pytester.makepyfile(f"""
        import subprocess, pytest

        @pytest.mark.parametrize("nights", [3, 1])
        def test_smoke(junimo_env, nights):
            junimo_env.next_day(nights)
            subprocess.check_call([{str(find_binary("smoke"))!r}, "run", "--target", "docker", "--fail-on", "fail"])
    """)
    pytester.runpytest().assert_outcomes(passed=2)


def docker(stack, *words):
    return subprocess.run(["docker", "-H", stack.docker_host, *words], capture_output=True, text=True, check=False)


def all_that_shows(stack):
    """Without the date, the ports and the journal's numbers, which differ between any two stacks or go on counting."""
    calls = [{**call, "seq": 0} for call in stack.calls()]
    seen = {"state": stack.state(), "calls": calls, "chat": stack.chat(), "stubs": stack.stubs()}
    seen |= {"flips": stack.flips(), "scenario": stack.progress()}
    seen |= {f"log of {service}": stack.logs(service) for service in ["server", "steam", "client"]}
    for path in ["status", "players", "farmhands", "settings", "stats", "health", "rendering", "auth"]:
        with urlopen(f"{stack.server_url}/{path}") as answer:
            seen[path] = answer.read().decode()
    look = "ls /tmp; ls /config/xdg/config/StardewValley/Saves; cat /data/settings/server-settings.json"
    seen["files"] = docker(stack, "exec", "sdvd-server", "sh", "-c", look).stdout
    seen["containers"] = docker(stack, "ps", "--all", "--format", "{{.Names}} {{.Image}} {{.State}}").stdout
    seen["volumes"] = docker(stack, "volume", "ls", "--quiet").stdout
    assert "sdvd-server" in seen["containers"] and "Junimo_" in seen["files"]
    moving = r"\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d(\.\d+)?|(127\.0\.0\.1:|localhost:|port )\d+"
    return {name: re.sub(moving, "", repr(value)) for name, value in seen.items()}


@pytest.mark.junimo(clock="manual")
def test_no_test_can_tell_a_reset_stack_from_a_new_one(junimo):
    junimo.reset("new", date="winter 3")
    junimo.join("Mallory")
    junimo.say("Mallory", "hello")
    junimo.next_day()
    urlopen(f"{junimo.server_url}/rendering?fps=15", data=b"").close()
    docker(junimo, "exec", "sdvd-server", "sh", "-c", "echo x > /tmp/left-behind").check_returncode()
    docker(junimo, "restart", "sdvd-server").check_returncode()
    docker(junimo, "exec", "sdvd-server", "rm", "/data/settings/server-settings.json").check_returncode()
    docker(junimo, "rm", "--force", "sdvd-steam-auth").check_returncode()
    docker(junimo, "volume", "create", "left-behind").check_returncode()
    junimo.stub("GET", "/status", status=500)
    junimo.set("image-tag", "1.0.0")
    junimo.set("latency", "5s", lasting="1h")
    junimo.play("1h set freeze on")
    junimo.reset()
    with start(clock="manual") as new:
        assert all_that_shows(junimo) == all_that_shows(new)
