import http.server
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

SCRIPT = Path(__file__).parents[1] / "publish.py"
PAGE = """<a href="#top"></a><a href="https://example.com/recording.jsonl"></a><img src="data:image/png;base64,AA==">
<video src="media/a%20clip+1.mp4#t=2" poster="./media/shot.png"></video><a href="logs/a&amp;b.log"></a>
<a href="../private"></a><a href="link"></a><a href="gone.png"></a><a href="media"></a>"""


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / "run-1"
    for name in ["media/a clip+1.mp4", "media/shot.png", "logs/a&b.log", "recording.jsonl", "../private"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"\0\r\n" + name.encode())
    (folder / "link").symlink_to(tmp_path / "private")
    (folder / "report.html").write_text(PAGE)
    return folder


def publish(*arguments, **variables):
    env = {"PATH": os.environ["PATH"], **variables}
    done = subprocess.run(
        [sys.executable, SCRIPT, *arguments], env=env, capture_output=True, check=False, text=True, timeout=60
    )
    assert done.returncode == 0 and "hunter2" not in done.stdout + done.stderr, done.stderr
    return done


@pytest.fixture
def answering():
    """A bucket that gives one status, and notes whether botocore would have signed each request the same."""
    signed = []

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_PUT(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            names = self.headers["Authorization"].split("SignedHeaders=")[1].split(",")[0].split(";")
            request = AWSRequest(
                "PUT", f"http://{self.headers['Host']}{self.path}", {n: self.headers[n] for n in names}
            )
            request.context["timestamp"] = self.headers["X-Amz-Date"]
            signer = S3SigV4Auth(Credentials("id", 'hunter2/+"'), "s3", "auto")
            signature = signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request)
            signed.append(self.headers["Authorization"].endswith(signature))
            self.send_response(int(self.path.split("/")[1]))
            self.send_header("Content-Length", "0")
            self.end_headers()

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    login = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": 'hunter2/+"\n'}
    yield {"S3_ENDPOINT": f"http://127.0.0.1:{server.server_port}", **login}, signed
    server.shutdown()


def test_the_report_goes_under_its_own_path_with_what_it_links_and_nothing_else(run, bucket):
    done = publish(f"{run}/", "--prefix", "/pr/12/", S3_PUBLIC_URL="https://reports.example/", **bucket.variables)
    assert done.stdout == "https://reports.example/pr/12/run-1/report.html\n"
    kinds = {"media/a clip+1.mp4": "video/mp4", "media/shot.png": "image/png"}
    kinds |= {"logs/a&b.log": "text/plain; charset=utf-8", "report.html": "text/html; charset=utf-8"}
    assert bucket.keys() == {f"pr/12/run-1/{name}" for name in kinds}
    for name, kind in kinds.items():
        stored = bucket.get(f"pr/12/run-1/{name}")
        assert (stored["ContentType"], stored["Body"].read()) == (kind, (run / name).read_bytes())


def test_each_upload_is_signed_as_botocore_signs_it(run, answering):
    variables, signed = answering
    assert publish(run, S3_BUCKET="200", **variables).stdout.endswith("/200/runs/run-1/report.html\n")
    assert signed == [True] * 4


@pytest.mark.parametrize("status", ["301", "403", "500"])
def test_an_upload_that_is_not_taken_gives_the_cause_and_no_link(run, answering, status):
    variables, signed = answering
    done = publish(run, S3_BUCKET=status, **variables)
    assert done.stdout == "" and status in done.stderr and len(signed) == 1


def test_without_a_bucket_or_a_report_it_says_so(run, answering):
    assert "S3_BUCKET is not set" in publish(run, **answering[0]).stderr
    done = publish(run / "media", S3_BUCKET="200", **answering[0])
    assert done.stdout == "" and "report.html" in done.stderr
