"""The fixtures `junimo`, `junimo_env` and `junimo_options`, and the marker `junimo`."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

import pytest

from ._errors import JunimoError
from ._fakectl import FARM_NAMES
from ._stack import Stack, start
from .types import Call, Options

# A reset neither reads these files again nor rewinds them.
FILE_OPTIONS = {"env_file", "settings", "observations", "state_dir", "record"}
REPORTED_LINES = 20


class _KeptStack:
    """The one stack of this process, and so of one xdist worker."""

    def __init__(self) -> None:
        self._stack: Stack | None = None
        self._options: Options | None = None

    def take(self, options: Options, fresh: bool) -> Stack:
        __tracebackhide__ = True
        if self._stack and not fresh and options == self._options:
            # The last test may have stopped it.
            with suppress(JunimoError):
                self._stack.reset()
                return self._stack
        self.drop()
        self._stack, self._options = start(**options), options
        return self._stack

    def drop(self) -> None:
        stack, self._stack = self._stack, None
        if stack:
            # The test that it failed has told of that.
            with suppress(JunimoError):
                stack.stop()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "junimo(fresh=False, **options): the farm and other options of the fixture junimo, as for start()"
    )


@pytest.fixture(scope="session")
def _junimo_kept() -> Iterator[_KeptStack]:
    kept = _KeptStack()
    yield kept
    kept.drop()


@pytest.fixture(scope="session")
def junimo_options() -> Options:
    """The options of `junimo` that no marker changes. Override it, in any scope."""
    return {}


@pytest.fixture
def junimo(request: pytest.FixtureRequest, junimo_options: Options, _junimo_kept: _KeptStack) -> Iterator[Stack]:
    """A fake JunimoServer as it is right after its start, by default with the sample farm."""
    __tracebackhide__ = True
    markers = list(request.node.iter_markers("junimo"))
    if any(marker.args for marker in markers):
        pytest.fail('the marker junimo takes only keywords, as in junimo(farm="new")', pytrace=False)
    options = _merged([junimo_options, *(marker.kwargs for marker in reversed(markers))])
    has_files = options.keys() & FILE_OPTIONS or options.get("farm", "sample") not in FARM_NAMES
    fresh = bool(options.pop("fresh", False) or has_files)
    stack = _junimo_kept.take(cast(Options, options), fresh)
    yield stack
    if fresh:
        stack.stop()


@pytest.fixture
def junimo_env(junimo: Stack, monkeypatch: pytest.MonkeyPatch) -> Stack:
    """`junimo`, with `junimo.env` in the environment, so that `docker` and `smoke` reach the fakes."""
    for name, value in junimo.env.items():
        monkeypatch.setenv(name, value)
    return junimo


def _merged(layers: list[Mapping[str, Any]]) -> dict[str, Any]:
    """A later layer wins, and in `env` and `set` it wins name by name."""
    options: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            options[name] = {**options.get(name, {}), **value} if isinstance(value, Mapping) else value
    return {name: value for name, value in options.items() if value is not None}


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Adds the end of the journal to the report of a failure."""
    report = (yield).get_result()
    stack = getattr(item, "funcargs", {}).get("junimo") if report.failed and report.when != "teardown" else None
    if isinstance(stack, Stack):
        with suppress(JunimoError):
            lines = map(_line, stack.calls()[-REPORTED_LINES:])
            report.sections.append(("The last calls to junimo", "\n".join(lines)))


def _line(call: Call) -> str:
    target = f"{call['path']}?{call['query']}" if call["query"] else call["path"]
    # Most of the server's refusals have the status 200.
    note = " [refused]" if call["refused"] else ""
    return f"{call['seq']:>5} {call['service']:<6} {call['status']:>3} {call['method']} {target!r}{note}"
