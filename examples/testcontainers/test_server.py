"""The server's image under Testcontainers, for a program that needs a real container.

scripts/images.sh && pip install fake_junimo-*.whl pytest testcontainers && pytest
"""

import json
import os
from urllib.request import urlopen

import docker
import pytest
from fake_junimo import Control
from testcontainers.core.config import ConnectionMode, testcontainers_config
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import HealthcheckWaitStrategy

API, CONTROL = 8080, 9999

# The ports are published on loopback. Inside a container, Testcontainers would look for them on the gateway.
testcontainers_config.tc_host_override = "127.0.0.1"
testcontainers_config.connection_mode_override = ConnectionMode.docker_host


@pytest.fixture(scope="module")
def server():
    # No registry holds our images, so one that was pulled by this name would be a stranger's.
    image = docker.from_env().images.get(f"fake-junimo/server:{os.environ.get('FAKE_TAG', 'latest')}")
    container = DockerContainer(image.id).with_envs(ALLOW_INSECURE_SETUP="true", FAKE_FARM="sample")
    for port in [API, CONTROL]:
        # The control port has no password, and with_exposed_ports would publish it on every interface.
        container.ports[f"{port}/tcp"] = ("127.0.0.1", None)
    with container.waiting_for(HealthcheckWaitStrategy()):
        yield container


@pytest.fixture
def control(server):
    with Control(f"http://127.0.0.1:{server.get_exposed_port(CONTROL)}") as control:
        control.reset()
        yield control


def test_a_player_shows_in_the_api(server, control):
    control.join("Alice")
    with urlopen(f"http://127.0.0.1:{server.get_exposed_port(API)}/players") as answer:
        assert [player["name"] for player in json.load(answer)["players"]] == ["Alice"]


def test_a_line_in_the_pipe_is_a_console_command(server, control):
    assert server.exec(["sh", "-c", "echo info > /tmp/smapi-input"]).exit_code == 0
    control.verify("CONSOLE", "info", within="10s")
