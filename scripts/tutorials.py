#!/usr/bin/env python3
"""Runs tutorials as a reader would, and fails where one shows something other than what is printed.

Each page gets one shell, in a new home folder that has DIST as fake-junimo/target/dist. Of its code blocks:

  ```console             is run. A command follows "$ ", and goes on after a backslash. The other lines are its output.
  ```LANGUAGE file=NAME  is saved as NAME.
  any other              is left alone.

In output, "[…]" stands for any text within a line, and a line of only that for any number of lines.
A command must exit 0, unless the next one is "echo $?".
"""

import argparse
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

VARIES = "[…]"
SHOW_STATUS = "echo $?"
END = "end-of-the-command"
# Settings of the developer's own would lead a tutorial to their stack, their server or their state.
OWN_SETTINGS = re.compile(r"(FAKE|FAKECTL|JUNIMO|SMOKE|SDVD|XDG|PYTEST)_.*|API_KEY")
CLEAN_UP_SECONDS = 90


class Failure(Exception):
    pass


@dataclass
class File:
    name: str
    text: str


@dataclass
class Command:
    line: int
    text: str
    shown: list[str] = field(default_factory=list)
    may_fail: bool = False


def read_steps(page: Path) -> Iterator[File | Command]:
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if block.type != "fence" or not block.map:
            continue
        if name := re.search(r" file=(\S+)", block.info):
            yield File(name[1], block.content)
        elif block.info == "console":
            yield from read_commands(block.content, first_line=block.map[0] + 2)


def read_commands(block: str, first_line: int) -> list[Command]:
    commands: list[Command] = []
    for number, line in enumerate(block.splitlines(), first_line):
        if line.startswith("$ "):
            if commands and line[2:] == SHOW_STATUS:
                commands[-1].may_fail = True
            commands.append(Command(number, line[2:]))
        elif not commands:
            raise Failure(f"line {number}: this output has no command")
        elif commands[-1].text.endswith("\\"):
            commands[-1].text += f"\n{line}"
        else:
            commands[-1].shown.append(line)
    return commands


def matches(shown: list[str], printed: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == VARIES else ".*".join(map(re.escape, line.rstrip().split(VARIES))) + "\n"
        for line in shown
    )
    return bool(re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in printed.splitlines())))


class Shell:
    """It reads from a pipe, so a shell that one command opens takes the next commands, as at a terminal."""

    def __init__(self, home: Path) -> None:
        variables = {name: value for name, value in os.environ.items() if not OWN_SETTINGS.fullmatch(name)}
        variables.setdefault("DOCKER_CONFIG", str(Path.home() / ".docker"))
        self._process = subprocess.Popen(
            ["bash"],
            cwd=home,
            env={**variables, "HOME": str(home), "COLUMNS": "80"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )

    def run(self, command: str, seconds: float) -> tuple[str, int]:
        """Gives what the command printed, and its exit status."""
        assert self._process.stdin and self._process.stdout
        # The subshell hands the status on to the next command.
        self._process.stdin.write(f'{command}\n_status=$?; echo "{END} $_status"; (exit $_status)\n'.encode())
        printed, deadline = b"", time.monotonic() + seconds
        while not (end := re.search(rf"{END} (\d+)\n".encode(), printed)):
            if not select.select([self._process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                raise Failure(f"did not end within {seconds:g} s, and printed:\n{printed.decode()}")
            more = self._process.stdout.read(65536)
            if not more:
                raise Failure(f"ended the shell, and printed:\n{printed.decode()}")
            printed += more
        return printed[: end.start()].decode(), int(end[1])

    def close(self) -> None:
        """Ends all that the shell started, and lets a stack or smoke clear up first."""
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGTERM)
        try:
            # The output ends when the last of them has gone.
            self._process.communicate(timeout=CLEAN_UP_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


def check(command: Command, shell: Shell, seconds: float) -> None:
    printed, status = shell.run(command.text, seconds)
    if status != 0 and not command.may_fail:
        raise Failure(f"exited {status}, and printed:\n{printed}")
    if not matches(command.shown, printed):
        shown = "\n".join(command.shown)
        raise Failure(f"is shown to print:\n{shown}\n\nbut it printed:\n{printed}")


def follow(page: Path, dist: Path, seconds: float) -> int:
    """Gives the number of commands that were run."""
    steps = list(read_steps(page))
    count = sum(isinstance(step, Command) for step in steps)
    if count == 0:
        raise Failure("it has no command to run")
    with tempfile.TemporaryDirectory(prefix="tutorial-") as folder, closing(Shell(Path(folder))) as shell:
        target = Path(folder, "fake-junimo/target")
        target.mkdir(parents=True)
        (target / "dist").symlink_to(dist.resolve())
        for step in steps:
            if isinstance(step, File):
                Path(folder, step.name).write_text(step.text, encoding="utf-8")
                continue
            try:
                check(step, shell, seconds)
            except Failure as failure:
                raise Failure(f"line {step.line}: `{step.text}` {failure}") from None
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dist", type=Path, metavar="DIST", help="the folder that scripts/pack.sh filled")
    parser.add_argument("pages", type=Path, nargs="+", metavar="PAGE")
    parser.add_argument("--timeout", type=float, default=180, metavar="SECONDS", help="for each command")
    args = parser.parse_args()
    # An exception, so that the shell is closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = 0
    for page in args.pages:
        try:
            print(f"{page}: {follow(page, args.dist, args.timeout)} commands printed what is shown", flush=True)
        except Failure as failure:
            print(f"error: {page}: {failure}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
