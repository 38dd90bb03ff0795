"""The control API's JSON, which the client hands on as it is. Durations are text, such as "500ms", "30s" or "10m"."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, TypedDict

Service = Literal["server", "steam", "client", "host"]
Grade = Literal["guess", "reported", "manual", "source", "tested", "isolated", "live"]
Key = Literal["missing", "malformed", "wrong", "right"]
AnyPath = str | PathLike[str]


class Options(TypedDict, total=False):
    """The flags of `fakectl up`."""

    farm: AnyPath
    """By default "sample". Or "new", a farm file, a save or a backup."""
    date: str
    """Such as "fall 12, year 2"."""
    build: str
    seed: int
    clock: Literal["real", "manual"]
    clients: int
    env: Mapping[str, str]
    set: Mapping[str, str]
    project: str
    ports: Literal["auto", "usual"]
    env_file: AnyPath
    settings: AnyPath
    observations: AnyPath
    state_dir: AnyPath
    record: AnyPath


class Addresses(TypedDict):
    server: str
    steam: str
    clients: list[str]
    game: str
    vnc: str
    clients_vnc: list[str]
    control: str
    build: str
    pid: int
    ssh: str
    ssh_key: str
    known_hosts: str
    docker: str
    env: dict[str, str]


class Farmhand(TypedDict):
    id: int
    name: str
    online: bool
    admin: bool


class Farm(TypedDict):
    name: str
    save: str
    map: str
    date: str
    year: int
    season: Literal["spring", "summer", "fall", "winter"]
    day: int
    time_of_day: int
    paused: bool
    invite_code: str | None
    max_players: int
    cabin_strategy: str
    bots: int
    players: list[str]
    farmhands: list[Farmhand]


class Clock(TypedDict):
    mode: Literal["real", "manual"]
    elapsed_ms: int


class _StateOfRunningServices(TypedDict, total=False):
    hash: str
    farm: Farm | None
    steam: dict[str, Any]


class State(_StateOfRunningServices):
    build: str
    seed: int
    clock: Clock
    switches: dict[str, str]
    flipped: list[str]


class Evidence(TypedDict):
    grade: Grade
    build: str
    date: str
    source: str


class Behaviour(TypedDict):
    id: str
    says: str
    grade: Grade
    evidence: list[Evidence]


class Route(TypedDict):
    service: Service
    method: str
    path: str
    summary: str
    behaviours: list[Behaviour]


class Switch(TypedDict):
    name: str
    values: list[str]
    default: str
    current: str
    effect: str
    evidence: list[Behaviour]
    takes_parameters: bool
    group: str
    kind: Literal["cause", "symptom", "text", "shown"]
    hides: list[str]
    services: dict[Service, str]


class Switched(TypedDict):
    name: str
    value: str
    conflicts: list[str]


class Flip(TypedDict):
    at_ms: int
    service: Service
    name: str
    value: str
    fault: bool


class Jump(TypedDict):
    done_ms: int
    wanted_ms: int


class Body(TypedDict):
    body: str
    """With secrets masked."""
    size: int
    cut: bool


class Request(Body):
    headers: dict[str, str]
    """By their names in lower case."""


class Call(TypedDict):
    seq: int
    service: Service
    method: str
    path: str
    query: str
    status: int
    at_ms: int
    took_ms: int
    behaviours: list[str]
    request: Request
    response: Body
    refused: bool
    stubbed: bool
    key: Key | None


class CallFilter(TypedDict, total=False):
    service: Service
    method: str
    path: str
    """A whole path, or its start followed by *."""
    status: int
    after: int
    """Only calls whose `seq` is greater."""


ChatLine = TypedDict("ChatLine", {"from": str, "text": str})


class Stub(TypedDict):
    id: int
    service: Service
    method: str | None
    path: str
    status: int | None
    headers: dict[str, str]
    body: str | None
    merge: Any
    times: int | None
    hits: int


class Scenario(TypedDict):
    name: str
    story: str
    text: str


class Progress(TypedDict):
    playing: bool
    steps: list[str]
    done: int
    error: str | None
