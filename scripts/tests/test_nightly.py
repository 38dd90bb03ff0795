import http.client
import http.server
import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import boto3
import pytest
from moto.server import ThreadedMotoServer

ROOT = Path(__file__).parents[2]


def nightly(folder, *stages, **variables):
    env = {"PATH": os.environ["PATH"], "NIGHTLY_DIR": str(folder), "NIGHTLY_BIN": str(Path(shutil.which("smoke")).parent)}
    command = [ROOT / "scripts/nightly.sh", *stages]
    return subprocess.run(command, env=env | variables, capture_output=True, text=True, timeout=120)


def history(folder):
    return [json.loads(line) for line in (folder / "history.jsonl").read_text().splitlines()]


@pytest.fixture
def drifted_server():
    """A fake behind a proxy that renames a field and hides that it is a fake."""
    stack = json.loads(subprocess.check_output(["fakectl", "up", "--detach", "--json", "--ports", "auto"]))

    class Proxy(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            upstream = http.client.HTTPConnection(stack["server"].removeprefix("http://"), timeout=30)
            upstream.request("GET", self.path, headers={k: v for k, v in self.headers.items() if "junimo" not in k.lower()})
            answer = upstream.getresponse()
            self.send_response_only(answer.status, answer.reason)
            for name, value in answer.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read().replace(b'"isPaused"', b'"isHalted"'))

        protocol_version = "HTTP/1.1"

    proxy = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{proxy.server_port}"
    proxy.shutdown()
    subprocess.check_call(["fakectl", "down", "--ctl", stack["control"]])


def test_a_fake_yields_history_but_no_evidence_and_publishing_is_skipped(tmp_path):
    run = nightly(tmp_path, "conformance", "publish")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Publishing is skipped" in run.stdout
    assert [(night["fake"], night["discrepancies"]) for night in history(tmp_path)] == [(True, 0)]
    assert not (tmp_path / "evidence.patch").exists()


def test_drift_fails_the_night_and_leaves_a_patch_that_applies(tmp_path, drifted_server):
    run = nightly(tmp_path, "conformance", SMOKE_TARGET=drifted_server, SMOKE_BUILD="git-1234567_1.6.15")
    assert run.returncode == 1, run.stdout + run.stderr
    assert history(tmp_path)[0]["discrepancies"] > 0
    assert "#b3261e" in (tmp_path / "drift.svg").read_text()
    assert "isHalted" in (tmp_path / "evidence.patch").read_text()
    subprocess.check_call(["git", "apply", "--check", tmp_path / "evidence.patch"], cwd=ROOT)


def test_the_report_is_published_to_s3(tmp_path):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        s3 = boto3.client("s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="id", aws_secret_access_key="hunter2")
        s3.create_bucket(Bucket="reports")
        access = {"S3_ENDPOINT": endpoint, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "hunter2"}
        run = nightly(tmp_path, "conformance", "publish", S3_BUCKET="reports", **access)
        assert run.returncode == 0 and "hunter2" not in run.stdout + run.stderr, run.stdout + run.stderr
        assert {item["Key"] for item in s3.list_objects_v2(Bucket="reports")["Contents"]} == {"report.html", "drift.svg", "history.jsonl"}
        assert s3.get_object(Bucket="reports", Key="drift.svg")["Body"].read() == (tmp_path / "drift.svg").read_bytes()
        assert nightly(tmp_path, "publish", S3_BUCKET="missing", **access).returncode == 1
    finally:
        server.stop()
