from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast
from urllib.parse import quote, urlencode

from ._errors import JunimoError
from ._fakectl import FARM_NAMES, run_fakectl
from ._transport import Transport
from .types import (
    AnyPath,
    Behaviour,
    Call,
    CallFilter,
    ChatLine,
    Flip,
    Jump,
    Key,
    Progress,
    Route,
    Scenario,
    Service,
    State,
    Stub,
    Switch,
    Switched,
)

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


class Control:
    """A client of the control API at `url`, or at `$FAKECTL_URL`. Threads may share it.

    A method returns once its effect is visible to the next request, and raises `JunimoError` if it is refused.
    """

    def __init__(self, url: str | None = None) -> None:
        url = url or os.environ.get("FAKECTL_URL")
        if not url:
            raise JunimoError("give the control API's URL, or set FAKECTL_URL")
        self.control_url = url
        """It also serves the dashboard."""
        self._transport = Transport(url)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.control_url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the kept connections."""
        self._transport.close()

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Any route of `/openapi.json`, with JSON both ways."""
        __tracebackhide__ = True
        return self._transport.request(method, path, body)

    # Players

    def join(self, name: str) -> None:
        self._act("join", name=name)

    def leave(self, name: str) -> None:
        self._act("leave", name=name)

    def say(self, name: str, text: str) -> list[str]:
        """Chats as a player who is online, and gives the private replies."""
        return self._act("say", name=name, text=text)

    def bots(self, count: int) -> None:
        """Keeps this many seeded bots playing."""
        self._act("bots", count=count)

    def console(self, line: str) -> list[str]:
        """Types into the server's console, and gives the reply."""
        return self._act("console", line=line)

    def chat(self) -> list[ChatLine]:
        """What was said, by players and through the API."""
        return cast("list[ChatLine]", self.request("GET", "/chat")["chat"])

    def _act(self, action: str, **fields: object) -> list[str]:
        return cast("list[str]", self.request("POST", "/actions", {"action": action, **fields})["lines"])

    # Switches

    def set(self, name: str, value: str, *, only: Service | None = None, lasting: str | None = None) -> Switched:
        """Sets a switch, as in `set("latency", "2s", only="server", lasting="10s")`."""
        body = {"value": value, "only": only, "for": lasting}
        return cast(Switched, self.request("PUT", f"/switches/{quote(name, safe='')}", body))

    def switches(self) -> list[Switch]:
        return cast("list[Switch]", self.request("GET", "/switches"))

    def flips(self) -> list[Flip]:
        """When switches changed."""
        return cast("list[Flip]", self.request("GET", "/flips")["flips"])

    # Stubs

    def stub(
        self,
        method: str | None,
        path: str,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
        body: object = None,
        merge: Mapping[str, object] | None = None,
        times: int | None = None,
        service: Service | None = None,
    ) -> Stub:
        """Replaces a route's answer by `body`, as text or JSON, or patches it by `merge`. A `method` of None is any."""
        answer = _given(status=status, headers=headers, body=body, merge=merge)
        stub = _given(service=service, method=method, path=path, times=times, **answer)
        return cast(Stub, self.request("POST", "/stubs", stub))

    def stubs(self) -> list[Stub]:
        """Those that are not spent."""
        return cast("list[Stub]", self.request("GET", "/stubs")["stubs"])

    def remove_stub(self, stub: Stub) -> None:
        self.request("DELETE", f"/stubs/{stub['id']}")

    def clear_stubs(self) -> None:
        self.request("DELETE", "/stubs")

    # The journal

    def calls(self, **where: Unpack[CallFilter]) -> list[Call]:
        """Oldest first."""
        return cast("list[Call]", self.request("GET", f"/calls?{urlencode(_given(**where))}")["calls"])

    def next_calls(self, **where: Unpack[CallFilter]) -> list[Call]:
        """Like `calls`, but waits up to 5 s for one."""
        return cast("list[Call]", self.request("GET", f"/calls/next?{urlencode(_given(**where))}")["calls"])

    def clear_calls(self) -> None:
        self.request("DELETE", "/calls")

    def verify(
        self,
        method: str | None = None,
        path: str | None = None,
        *,
        service: Service | None = "server",
        status: int | None = None,
        after: int | None = None,
        query: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        body_json: object = None,
        outcome: Literal["succeeded", "refused"] | None = None,
        key: Key | None = None,
        times: int | None = None,
        at_least: int | None = None,
        at_most: int | None = None,
        within: str | None = None,
    ) -> list[Call]:
        """Gives the matching calls, by default at least one, or raises `VerificationError` with the nearest ones.

        `within` waits for them, in real time.
        """
        __tracebackhide__ = True
        if times is not None:
            if (at_least, at_most) != (None, None):
                raise JunimoError("times cannot be given with at_least or at_most")
            at_least = at_most = times
        expected = _given(
            filter=_given(service=service, method=method, path=path, status=status, after=after),
            query=query,
            headers=headers,
            body_json=body_json,
            outcome=outcome,
            key=key,
            at_least=at_least,
            at_most=at_most,
            within=within,
        )
        return cast("list[Call]", self.request("POST", "/calls/verify", expected)["calls"])

    # The clock

    def advance(self, by: str) -> State:
        """Jumps through every timeout and game event on the way, as in `advance("10m")`."""
        return cast(State, self.request("POST", "/clock/advance", {"by": by}))

    def next_day(self, days: int = 1) -> State:
        """Everybody sleeps, and the morning comes."""
        return cast(State, self.request("POST", "/clock/next-day", {"days": days}))

    def jump(self) -> Jump | None:
        """How far another thread's jump has come."""
        return cast("Jump | None", self.request("GET", "/clock/jump")["jump"])

    def stop_jump(self) -> Jump | None:
        return cast("Jump | None", self.request("POST", "/clock/stop")["jump"])

    # Scenarios

    def scenarios(self) -> list[Scenario]:
        """The shipped ones."""
        return cast("list[Scenario]", self.request("GET", "/scenarios"))

    def chaos(self, *, seed: int, flips: int, every: str, among: Sequence[str] = ()) -> str:
        """The text of a scenario of random faults, for `play`."""
        body = {"seed": seed, "flips": flips, "every": every, "among": among}
        return cast(str, self.request("POST", "/scenarios/chaos", body)["text"])

    def play(self, text: str, *, pace: Literal["wait", "jump"] = "wait") -> Progress:
        """Starts a scenario, which goes on by itself."""
        return cast(Progress, self.request("POST", "/scenario", {"text": text, "pace": pace}))

    def progress(self) -> Progress:
        return cast(Progress, self.request("GET", "/scenario"))

    def stop_scenario(self) -> Progress:
        return cast(Progress, self.request("POST", "/scenario/stop"))

    # The whole stack

    def state(self) -> State:
        """The farm, the switches and the clock as they are, whatever a fault lets the API show."""
        return cast(State, self.request("GET", "/state"))

    def logs(self, service: Service = "server") -> list[str]:
        return cast("list[str]", self.request("GET", f"/logs?{urlencode({'service': service})}")["lines"])

    def reset(self, farm: AnyPath | None = None, *, date: str | None = None) -> State:
        """Goes back to the start, on the same ports, or to another farm or date."""
        if farm is None or farm in FARM_NAMES:
            return cast(State, self.request("POST", "/reset", _given(farm=farm, date=date)))
        # The control API reads no path, so fakectl does. The first call shows that the stack is still there.
        self.state()
        run_fakectl("reset", {"ctl": self.control_url, "farm": farm, "date": date})
        return self.state()

    def why(self, method: str, path: str) -> list[Route]:
        """The evidence behind a route, for each service that has it."""
        return cast("list[Route]", self.request("GET", f"/why?{urlencode({'method': method, 'path': path})}"))

    def behaviours(self) -> list[Behaviour]:
        return cast("list[Behaviour]", self.request("GET", "/behaviours"))
