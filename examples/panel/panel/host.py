"""The server's container and its saves, through Docker Compose."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from .errors import Refused, Unreachable

SAVES = "/config/xdg/config/StardewValley/Saves"


@dataclass
class Backup:
    """One save's folder, in `backups/ID`."""

    id: int
    farm: str
    date: str


@dataclass
class Host:
    compose_file: Path
    backups: Path

    def restart(self) -> None:
        """Makes the container anew, so that changes of the compose file and its variables apply."""
        self._compose("up", "--detach", "--force-recreate", "--no-deps", "--wait", "server")

    def saves(self) -> list[str]:
        return self._compose("exec", "-T", "server", "ls", SAVES).splitlines()

    def list_backups(self) -> list[Backup]:
        numbers = sorted(int(folder.name) for folder in self.backups.glob("[0-9]*"))
        return [_read(number, self.backups / str(number)) for number in numbers]

    def back_up(self, save: str) -> Backup:
        if save not in self.saves():
            raise Refused(f"There is no save {save}.")
        number = max((backup.id for backup in self.list_backups()), default=0) + 1
        with TemporaryDirectory() as copy:
            self._compose("cp", f"server:{SAVES}/{save}", copy)
            backup = _read(number, Path(copy))
            shutil.copytree(copy, self.backups / str(number))
        return backup

    def restore(self, number: int) -> None:
        if number not in [backup.id for backup in self.list_backups()]:
            raise Refused(f"There is no backup {number}.")
        (folder,) = (self.backups / str(number)).iterdir()
        # A running game would save over it.
        self._compose("stop", "server")
        try:
            self._compose("cp", str(folder), f"server:{SAVES}")
        finally:
            self._compose("start", "server")

    def _compose(self, *words: str) -> str:
        command = ["docker", "compose", "--file", str(self.compose_file), *words]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Unreachable(f"docker compose {words[0]} failed: {done.stderr.strip()}")
        return done.stdout


def _read(number: int, backup: Path) -> Backup:
    (folder,) = backup.iterdir()
    try:
        find = ElementTree.parse(folder / folder.name).findtext
    except (OSError, ElementTree.ParseError):
        raise Refused(f"The save {folder.name} is damaged.") from None
    date = f"{find('currentSeason')} {find('dayOfMonth')}, year {find('year')}"
    return Backup(number, find("player/farmName", ""), date)
