"""Runs the tests in shuffled rounds, and writes each one's milliseconds to $BENCH_OUT, round by round."""

import json
import os
import random
import time
from collections import defaultdict
from pathlib import Path

import pytest

times = defaultdict(list)


def pytest_generate_tests(metafunc):
    metafunc.fixturenames.append("round")
    metafunc.parametrize("round", range(int(os.environ["BENCH_ROUNDS"])))


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (item.callspec.params["round"], random.random()))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    start = time.perf_counter()
    result = yield
    client = item.callspec.params["make_calls"].__name__
    times[f"{item.originalname} {client}"].append((time.perf_counter() - start) * 1000)
    return result


def pytest_sessionfinish():
    Path(os.environ["BENCH_OUT"]).write_text(json.dumps(times))


@pytest.fixture(scope="session")
def httpserver_listen_address():
    return ("127.0.0.1", 0)
