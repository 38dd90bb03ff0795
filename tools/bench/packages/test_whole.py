"""Whole tests, which conftest.py times from their fixtures' set-up to their end. src/packages.rs runs it."""

import os
from contextlib import closing
from http.client import HTTPConnection
from urllib.request import urlopen

import fake_junimo
import pytest
import requests

PATHS = os.environ["BENCH_PATHS"].split()


def with_http_client(url):
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        for path in PATHS:
            connection.request("GET", path)
            answer = connection.getresponse()
            assert answer.read() and answer.status == 200


def with_urllib(url):
    for path in PATHS:
        with urlopen(url + path) as answer:
            answer.read()


def with_requests(url):
    with requests.Session() as session:
        for path in PATHS:
            session.get(url + path).raise_for_status()


@pytest.fixture(params=[with_http_client, with_urllib, with_requests])
def make_calls(request):
    return request.param


@pytest.fixture(scope="session")
def running():
    with fake_junimo.start() as stack:
        stack.join("Alice")
        yield stack.server_url


@pytest.fixture(scope="session")
def bodies(running):
    return {path: requests.get(running + path).content for path in PATHS}


def test_ours(junimo, make_calls):
    junimo.join("Alice")
    make_calls(junimo.server_url)
    junimo.verify("GET", "/status", times=PATHS.count("/status"))


def test_httpserver(httpserver, bodies, make_calls):
    for path, body in bodies.items():
        httpserver.expect_request(path, method="GET").respond_with_data(body, content_type="application/json")
    make_calls(f"http://127.0.0.1:{httpserver.port}")
    assert sum(request.path == "/status" for request, _ in httpserver.log) == PATHS.count("/status")


def test_floor(running, make_calls):
    make_calls(running)
