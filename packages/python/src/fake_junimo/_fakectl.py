"""The command line and the errors of the program `fakectl`."""

import os
import subprocess
from collections.abc import Mapping

from ._binaries import find_binary
from ._errors import JunimoError

# Any other farm is a path.
FARM_NAMES = ("new", "sample")


def command_line(command: str, options: Mapping[str, object]) -> list[str]:
    words = [str(find_binary("fakectl")), command]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            words += (f"{flag}={key}={item}" for key, item in value.items())
        elif value is not None:
            words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words


def failure(status: int, stderr: bytes) -> JunimoError:
    said = stderr.decode(errors="replace").strip().removeprefix("error: ")
    return JunimoError(said or f"fakectl ended with status {status}")


def run_fakectl(command: str, options: Mapping[str, object]) -> None:
    done = subprocess.run(command_line(command, options), stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode != 0:
        raise failure(done.returncode, done.stderr)
