from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ._control import Control
from ._errors import JunimoError
from ._fakectl import command_line, failure
from .types import Addresses, AnyPath, Options, State

if TYPE_CHECKING:
    from typing_extensions import Unpack

STOP_SECONDS = 10


def start(**options: Unpack[Options]) -> Stack:
    """Runs `fakectl up` on free ports, with each option as its flag. The stack ends with this process at the latest."""
    __tracebackhide__ = True
    up = command_line("up", {"ports": "auto", "farm": "sample", **options})
    errors = tempfile.TemporaryFile()  # noqa: SIM115 (the stack closes it)
    try:
        process = subprocess.Popen(
            [*up, "--json", "--exit-with-parent"],
            env={**os.environ, "FAKE_LOG": "off"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            # Ctrl-C must not stop it before the tests have cleaned up.
            start_new_session=True,
        )
    except BaseException:
        errors.close()
        raise
    assert process.stdout
    with process.stdout:
        ready = process.stdout.readline()
    if not ready:
        process.wait()
        with errors:
            raise _failure(process, errors)
    return Stack(json.loads(ready), process, errors)


def _failure(process: subprocess.Popen[bytes], errors: IO[bytes]) -> JunimoError:
    errors.seek(0)
    return failure(process.returncode, errors.read())


class Stack(Control):
    """The fakes of one deployment, in a process of their own. Leaving a `with` block stops them."""

    def __init__(self, addresses: Addresses, process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
        super().__init__(addresses["control"])
        self._process = process
        self._errors = errors
        self.addresses = addresses
        """All that `fakectl up --json` prints."""
        self.server_url = addresses["server"]
        self.websocket_url = self.server_url.replace("http", "ws", 1) + "/ws"
        self.steam_url = addresses["steam"]
        self.client_urls = addresses["clients"]
        self.game_address = addresses["game"]
        self.docker_host = addresses["docker"]
        self.ssh_url = addresses["ssh"]
        self.ssh_key = Path(addresses["ssh_key"])
        self.known_hosts = Path(addresses["known_hosts"])

    @property
    def env(self) -> dict[str, str]:
        """The variables of `fakectl exec`, and those that point Docker's clients at the fake host and nowhere else."""
        cleared = {"DOCKER_CONTEXT": "", "DOCKER_TLS": "", "DOCKER_TLS_VERIFY": "", "DOCKER_CERT_PATH": ""}
        return {**self.addresses["env"], **cleared, "DOCKER_HOST": self.docker_host}

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def request(self, method: str, path: str, body: object = None) -> Any:
        __tracebackhide__ = True
        # By now its port may be another stack's.
        if not self.running:
            raise JunimoError("the stack has stopped")
        return super().request(method, path, body)

    def reset(self, farm: AnyPath | None = None, *, date: str | None = None) -> State:
        """Goes back to the start, on the same ports, or to another farm or date."""
        __tracebackhide__ = True
        state = super().reset(farm, date=date)
        # smoke would take the rewound farm for a lost one.
        shutil.rmtree(self.addresses["env"]["SMOKE_STATE_DIR"], ignore_errors=True)
        return state

    def stop(self) -> None:
        """Waits until the stack has ended, and raises if it failed. A second call does nothing."""
        if self._errors.closed:
            return
        super().close()
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        with self._errors:
            if self._process.wait() != 0:
                raise _failure(self._process, self._errors)

    def close(self) -> None:
        """The same as `stop`."""
        self.stop()
