"""scripts/install.sh, against a release on loopback."""

import functools
import hashlib
import http.server
import io
import os
import subprocess
import tarfile
import threading
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "install.sh"
TARGETS = {
    ("Linux", "x86_64"): "x86_64-unknown-linux-gnu",
    ("Linux", "aarch64"): "aarch64-unknown-linux-gnu",
    ("Darwin", "x86_64"): "x86_64-apple-darwin",
    ("Darwin", "arm64"): "aarch64-apple-darwin",
}


class Release:
    def __init__(self, folder, url):
        self.served, self.url = folder / "served", url
        self.prefix, self.stubs = folder / "my prefix", folder / "stubs"
        self.stubs.mkdir()

    def publish(self, version, exit_status=0):
        sums = ""
        for target in TARGETS.values():
            name = f"fake-junimo-{version}-{target}"
            program = f"#!/bin/sh\necho {name}\nexit {exit_status}\n".encode()
            path = self.served / f"{name}.tar.gz"
            with tarfile.open(path, "w:gz") as archive:
                for file in ["bin/fakectl", "bin/smoke", "share/man/man1/smoke.1"]:
                    entry = tarfile.TarInfo(f"{name}/{file}")
                    entry.size, entry.mode = len(program), 0o755
                    archive.addfile(entry, io.BytesIO(program))
            sums += f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
        (self.served / "SHA256SUMS").write_text(sums)
        return self.served / f"fake-junimo-{version}-x86_64-unknown-linux-gnu.tar.gz"

    def stub(self, name, body):
        (self.stubs / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.stubs / name).chmod(0o755)

    def install(self, machine=("Linux", "x86_64"), script=None):
        self.stub("uname", "[ $1 = -s ] && echo {} || echo {}".format(*machine))
        return subprocess.run(
            ["sh", "-s", "--", "--prefix", self.prefix, "--release", self.url],
            input=script or SCRIPT.read_text(),
            env={"PATH": f"{self.stubs}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )

    def files(self):
        return {it: it.read_bytes() for it in self.prefix.rglob("*") if it.is_file()}

    def version(self):
        return subprocess.check_output([self.prefix / "bin/smoke"], text=True).strip()


@pytest.fixture
def release(tmp_path):
    (tmp_path / "served").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield Release(tmp_path, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@pytest.mark.parametrize("machine", TARGETS)
def test_each_machine_gets_its_archive_and_then_its_upgrade(release, machine):
    for version in ["0.1.0", "0.2.0-rc.1"]:
        release.publish(version)
        assert release.install(machine).returncode == 0
        assert release.version() == f"fake-junimo-{version}-{TARGETS[machine]}"
        assert len(release.files()) == 3


def cut_short(release):
    archive = release.publish("0.2.0")
    archive.write_bytes(archive.read_bytes()[:-20])


def fill_the_disk(release):
    release.publish("0.2.0")
    release.stub("cp", 'case $1 in */smoke) echo half >"$2"; exit 1 ;; esac; exec /bin/cp "$@"')


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cut_short, "does not match its SHA-256 sum"),
        (fill_the_disk, "cannot be written"),
        (lambda it: it.publish("0.2.0").unlink(), "could not be downloaded"),
        (lambda it: it.publish("0.2.0", exit_status=127), "do not run here"),
        (lambda it: (it.served / "SHA256SUMS").write_text("<html>"), "lists no archive"),
        (lambda it: setattr(it, "url", it.url.replace("http", "ftp")), "needs https://"),
    ],
)
def test_a_failure_leaves_the_installed_version_as_it_was(release, spoil, cause):
    release.publish("0.1.0")
    assert release.install().returncode == 0
    before = release.files()
    spoil(release)
    done = release.install()
    assert done.returncode != 0
    assert cause in done.stderr
    assert release.files() == before


@pytest.mark.parametrize("machine", [("Linux", "armv7l"), ("MINGW64_NT", "x86_64")])
def test_another_machine_is_told_so(release, machine):
    assert "there is no archive for" in release.install(machine).stderr


def test_a_script_that_was_cut_short_does_nothing(release):
    release.publish("0.1.0")
    for length in range(2, 16):
        release.install(script=SCRIPT.read_text()[:-length])
        assert not release.prefix.exists()
