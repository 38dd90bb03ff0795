import http.client
import http.server
import json
import os
import re
import select
import shutil
import socket
import subprocess
import threading
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

ROOT = Path(__file__).parents[2]
DEFAULT_BUILD = "git-b0c7598_1.6.15"


def nightly(folder, *stages, status=0, root=ROOT, **variables):
    """Gives the summary."""
    env = {"PATH": os.environ["PATH"], "NIGHTLY_DIR": str(folder)}
    env["NIGHTLY_BIN"] = str(Path(shutil.which("smoke")).parent)
    command = [root / "scripts/nightly.sh", *stages]
    run = subprocess.run(command, env=env | variables, capture_output=True, check=False, text=True, timeout=120)
    assert run.returncode == status and "hunter2" not in run.stdout + run.stderr, run.stdout + run.stderr
    return (folder / "summary.md").read_text()


def history(folder):
    return [json.loads(line) for line in (folder / "history.jsonl").read_text().splitlines()]


@pytest.fixture
def up():
    stacks = []

    def up(*flags):
        command = ["fakectl", "up", "--detach", "--json", "--ports", "auto", *flags]
        stacks.append(json.loads(subprocess.check_output(command)))
        return stacks[-1]

    yield up
    for stack in stacks:
        subprocess.check_call(["fakectl", "down", "--ctl", stack["control"]])


@pytest.fixture
def disguised(up):
    """A fake behind a proxy that hides that it is a fake, and may rename a field."""
    proxies = []

    def disguised(*flags, renamed=b'"gcGen2"'):
        stack = up(*flags)

        class Proxy(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self):
                if "Upgrade" in self.headers:
                    return self.tunnel()
                upstream = http.client.HTTPConnection(stack["server"].removeprefix("http://"), timeout=30)
                upstream.request("GET", self.path, headers=self.passed_on())
                answer = upstream.getresponse()
                self.send_response_only(answer.status, answer.reason)
                for name, value in answer.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read().replace(b'"gcGen2"', renamed))

            def passed_on(self):
                return {name: value for name, value in self.headers.items() if "junimo" not in name.lower()}

            def tunnel(self):
                self.close_connection = True
                head = [self.requestline, *(f"{name}: {value}" for name, value in self.passed_on().items())]
                with socket.create_connection(("127.0.0.1", urlsplit(stack["server"]).port)) as upstream:
                    upstream.sendall("\r\n".join([*head, "", ""]).encode())
                    other = {upstream: self.connection, self.connection: upstream}
                    while (ready := select.select(other, [], [], 30)[0]) and (data := ready[0].recv(4096)):
                        other[ready[0]].sendall(data)

        proxies.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy))
        threading.Thread(target=proxies[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{proxies[-1].server_port}"

    yield disguised
    for proxy in proxies:
        proxy.shutdown()


def test_without_a_target_the_summary_says_so_and_the_history_grows(tmp_path):
    first = {"format": 1, "date": "2027-01-01", "build": "b", "fake": False, "failed_checks": 0, "discrepancies": None}
    (tmp_path / "history.jsonl").write_text(f"\ufeff{json.dumps(first)}\r\n\r\n")
    summary = nightly(tmp_path, "conformance", "publish", GITHUB_STEP_SUMMARY=str(tmp_path / "job.md"))
    assert "No real server was checked" in summary and "Publishing is skipped" in summary
    assert (tmp_path / "job.md").read_text() == summary
    assert [(night["fake"], night["discrepancies"]) for night in history(tmp_path)] == [(False, None), (True, 0)]
    assert not (tmp_path / "evidence.patch").exists()


@pytest.mark.parametrize("stated, grade", [("", "isolated"), ("live", "live")])
def test_drift_fails_the_night_and_leaves_a_patch_that_applies(tmp_path, disguised, stated, grade):
    server = {"SMOKE_TARGET": disguised(renamed=b'"gcFull"'), "SMOKE_BUILD": "git-1234567_1.6.15"}
    assert "gcFull" in nightly(tmp_path, "conformance", status=1, SMOKE_GRADE=stated, **server)
    assert history(tmp_path)[0]["discrepancies"] > 0
    assert "#b3261e" in (tmp_path / "drift.svg").read_text()
    patch = (tmp_path / "evidence.patch").read_text()
    assert "gcFull" in patch and f'+grade = "{grade}"' in patch
    subprocess.check_call(["git", "apply", "--check", tmp_path / "evidence.patch"], cwd=ROOT)


def test_a_night_without_drift_leaves_no_patch(tmp_path, disguised):
    (tmp_path / "evidence.patch").write_text("of the night before")
    nightly(tmp_path, "conformance", SMOKE_TARGET=disguised(), SMOKE_BUILD=DEFAULT_BUILD)
    assert not (tmp_path / "evidence.patch").exists()


@pytest.mark.parametrize("was", [DEFAULT_BUILD, "1.5.0-preview.139_1.6.15"])
def test_an_upgraded_server_fails_the_night_and_rewrites_no_build(tmp_path, disguised, was):
    server = disguised("--build", "1.5.0-preview.140_1.6.15")
    summary = nightly(tmp_path, "conformance", status=1, SMOKE_TARGET=server, SMOKE_BUILD=was)
    assert f"contradicts --build {was}" in summary
    assert not (tmp_path / "evidence.patch").exists()


def over_ssh(stack):
    # As pasted into a form: CRLF, and no line end after the last line.
    key = Path(stack["ssh_key"]).read_text().strip().replace("\n", "\r\n")
    hosts = Path(stack["known_hosts"]).read_text()
    return {"SMOKE_TARGET": stack["ssh"], "SMOKE_SSH_KEY": key, "SMOKE_KNOWN_HOSTS": hosts}


def test_it_logs_in_with_a_key_and_only_to_the_pinned_host(tmp_path, up):
    login, other = over_ssh(up("--farm", "sample")), over_ssh(up())
    (temporary := tmp_path / "tmp").mkdir()
    nightly(tmp_path, "conformance", TMPDIR=str(temporary), **login)
    assert list(temporary.iterdir()) == [] and any((tmp_path / "state").iterdir())
    pinned = f"{login['SMOKE_KNOWN_HOSTS'].split()[0]} {other['SMOKE_KNOWN_HOSTS'].split(maxsplit=1)[1]}"
    summary = nightly(tmp_path, "conformance", status=1, **login | {"SMOKE_KNOWN_HOSTS": pinned})
    assert "could not be compared" in summary
    assert [night["discrepancies"] for night in history(tmp_path)] == [0, None]


def test_a_lost_farmhand_is_missed_on_a_new_machine_that_has_only_the_cached_file(tmp_path, up):
    stack = up("--farm", "sample")
    login = over_ssh(stack) | {"SMOKE_STATE_KEY": "hunter2"}
    first, second = tmp_path / "first", tmp_path / "second"
    nightly(first, "conformance", **login)
    assert not (first / "state").exists()
    second.mkdir()
    kept = Path(shutil.copy(first / "state.enc", second))
    subprocess.check_call(["fakectl", "set", "lost-farmhands", "1", "--ctl", stack["control"]])

    other = login | {"SMOKE_STATE_KEY": "another"}
    assert "does not open the baselines" in nightly(second, "conformance", status=1, **other)
    assert kept.read_bytes() == (first / "state.enc").read_bytes()
    nightly(second, "conformance", status=1, **login)
    checks = json.loads((second / "summary.json").read_text())["targets"][0]["checks"]
    assert [check["id"] for check in checks if check["status"] == "fail"] == ["same-farm"]
    nightly(second, "conformance", SMOKE_FLAGS="--new-baseline", **other)


def test_no_build_test_or_fuzzer_inherits_a_secret(tmp_path):
    root, seen = tmp_path / "checkout", tmp_path / "seen"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    for spy in ["cargo", "bench.sh", "soak.sh", "fuzz.sh"]:
        (root / "scripts" / spy).write_text(f'#!/bin/sh\n{{ echo "ran {spy} $1"; env; }} >>{seen}\n')
        (root / "scripts" / spy).chmod(0o755)
    (root / "target").mkdir()
    (root / "target/release").symlink_to(Path(shutil.which("smoke")).parent)
    names = ["SMOKE_SSH_KEY", "SMOKE_HEADER_X", "SDVD_STEAM", "API_KEY", "SSH_AUTH_SOCK", "AWS_SECRET_ACCESS_KEY"]
    path = f"{root / 'scripts'}:{os.environ['PATH']}"
    nightly(tmp_path / "out", root=root, PATH=path, NIGHTLY_BIN="", **dict.fromkeys(names, "hunter2"))
    for ran in ["cargo build", "cargo test", "bench.sh", "soak.sh --seconds", "fuzz.sh --build"]:
        assert f"ran {ran}" in seen.read_text()
    assert "hunter2" not in seen.read_text()


def test_each_report_is_published_and_linked_and_a_refused_upload_fails_nothing(tmp_path, bucket):
    summary = nightly(tmp_path, "conformance", "publish", **bucket.variables)
    reports = [f"runs/{page.parent.name}/report.html" for page in sorted(tmp_path.glob("runs/*/report.html"))]
    assert len(reports) == 2 and bucket.keys() == {*reports, "report.html", "drift.svg", "history.jsonl"}
    links = re.findall(r"\[The report of smoke \w+\]\((.*)\)", summary)
    assert {urlopen(link).read() for link in links} == {(tmp_path / report).read_bytes() for report in reports}
    assert links[-1].encode() in bucket.get("report.html")["Body"].read()
    assert "Publishing failed" in nightly(tmp_path, "publish", **bucket.variables | {"S3_BUCKET": "missing"})
