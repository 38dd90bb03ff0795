"""Uploads one run's report and its media to an S3 bucket, such as Cloudflare's R2, and prints the report's link.

Needs S3_ENDPOINT, S3_BUCKET, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. S3_PUBLIC_URL is where readers find the
bucket, and AWS_REGION is "auto" by default. Without them, or if an upload fails, it says why on standard error,
prints no link and exits with 0: a run's verdict does not depend on a bucket.
"""

import argparse
import hashlib
import mimetypes
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

REPORT = "report.html"
NEEDED = ("S3_ENDPOINT", "S3_BUCKET", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


class Links(HTMLParser):
    """The relative paths that a page links or shows."""

    def __init__(self) -> None:
        super().__init__()
        self.paths: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        urls = (urlsplit(value) for name, value in attrs if value and name in ("src", "href", "poster"))
        self.paths.update(unquote(url.path) for url in urls if url.path and not url.scheme and not url.netloc)


def linked_files(folder: Path) -> list[Path]:
    """The rest of the folder, such as the recording, stays private, and so does all that lies outside it."""
    links = Links()
    links.feed((folder / REPORT).read_text(encoding="utf-8"))
    files = (Path(os.path.normpath(folder / path)) for path in links.paths - {REPORT})
    return sorted(file for file in files if file.is_relative_to(folder) and file.resolve() == file and file.is_file())


def content_type(file: Path) -> str:
    kind = mimetypes.guess_type(file)[0] or "text/plain"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


def bucket_url() -> str:
    return f"{os.environ['S3_ENDPOINT'].strip().rstrip('/')}/{os.environ['S3_BUCKET'].strip()}"


def upload(body: bytes, kind: str, key: str) -> None:
    # The credentials go through a pipe, since a command line is visible to every user.
    login = ":".join(os.environ[name].strip() for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"))
    escaped = login.replace("\\", "\\\\").replace('"', '\\"')
    reader, writer = os.pipe()
    with open(writer, "w") as config:
        config.write(f'user = "{escaped}"\n')
    command = ["curl", "--config", f"/dev/fd/{reader}", "--silent", "--show-error", "--fail"]
    command += ["--connect-timeout", "15", "--max-time", "120", "--request", "PUT", "--data-binary", "@-"]
    command += ["--aws-sigv4", f"aws:amz:{os.environ.get('AWS_REGION') or 'auto'}:s3"]
    command += ["--header", f"Content-Type: {kind}"]
    command += ["--header", f"x-amz-content-sha256: {hashlib.sha256(body).hexdigest()}"]
    command += ["--write-out", "\n%{http_code}", "--url", f"{bucket_url()}/{quote(key)}"]
    with open(reader):
        done = subprocess.run(command, input=body, pass_fds=[reader], capture_output=True, check=False)
    # curl takes a redirect, as to a bucket's own region, for a success.
    status = done.stdout.decode(errors="replace").rpartition("\n")[2]
    if done.returncode != 0 or not status.startswith("2"):
        raise OSError(f"{key}: {done.stderr.decode(errors='replace').strip() or f'the answer was {status}'}")


def publish(path: Path, prefix: str) -> str:
    """A run folder goes under its own name. Its page goes last, so that it never shows without its media."""
    files = [*linked_files(path), path / REPORT] if path.is_dir() else [path]
    for file in files:
        key = f"{prefix}/{file.relative_to(path.parent).as_posix()}".lstrip("/")
        upload(file.read_bytes(), content_type(file), key)
    return f"{os.environ.get('S3_PUBLIC_URL', '').strip().rstrip('/') or bucket_url()}/{quote(key)}"


def folder_in_bucket(text: str) -> str:
    parts = [part for part in text.split("/") if part]
    if {".", ".."} & set(parts):
        raise argparse.ArgumentTypeError("it may not hold . or .. between slashes")
    return "/".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, metavar="RUN_DIR", help="a run folder of smoke, or one file")
    parser.add_argument("--prefix", type=folder_in_bucket, default="runs", help="its folder in the bucket (runs)")
    args = parser.parse_args()
    if missing := [name for name in NEEDED if not os.environ.get(name)]:
        print(f"Publishing is skipped: {missing[0]} is not set.", file=sys.stderr)
        return
    try:
        print(publish(args.path.resolve(), args.prefix))
    except (OSError, ValueError) as error:
        print(f"Publishing failed: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
