"""Relays the game's chat over the WebSocket, and connects again whenever that is lost."""

import json
import logging
from collections import deque
from dataclasses import dataclass
from itertools import count
from threading import Condition, Event, Thread
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from .errors import Refused, Unreachable


@dataclass
class Line:
    number: int
    author: str
    text: str


class Relay(Thread):
    """After `quiet` seconds without a message it pings, and after as many again it gives the connection up."""

    def __init__(self, url: str, key: str | None = None, *, retry: float = 1, quiet: float = 15) -> None:
        super().__init__(daemon=True)
        self._url, self._key, self._retry, self._quiet = url, key, retry, quiet
        self._lines: deque[Line] = deque(maxlen=200)
        self._numbers = count(1)
        self._socket: ClientConnection | None = None
        self._changed = Condition()
        self._stopping = Event()

    def __enter__(self) -> "Relay":  # noqa: PYI034 (Python 3.10 has no Self)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._stopping.set()
            socket = self._socket
        if socket:
            socket.close()
        self.join()

    def lines(self, after: int = 0, wait: float = 10) -> list[Line]:
        """The players' lines whose number is greater. It waits for one."""
        with self._changed:
            return self._changed.wait_for(lambda: [line for line in self._lines if line.number > after], wait)

    def send(self, author: str, text: str, wait: float = 10) -> None:
        with self._changed:
            socket = self._changed.wait_for(lambda: self._socket, wait)
        if not socket:
            raise Unreachable("The chat is not connected.")
        try:
            socket.send(json.dumps({"type": "chat_send", "payload": {"author": author, "message": text}}))
        except WebSocketException:
            raise Unreachable("The chat's connection was lost.") from None

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                with connect(self._url, close_timeout=self._retry) as socket:
                    self._log_in(socket)
                    self._use(socket)
                    self._listen(socket)
            except (OSError, ValueError, WebSocketException, Refused) as error:
                logging.getLogger(__name__).info("The chat is lost: %r", error)
            self._use(None)
            self._stopping.wait(self._retry)

    def _use(self, socket: ClientConnection | None) -> None:
        with self._changed:
            self._socket = socket
            self._changed.notify_all()

    def _log_in(self, socket: ClientConnection) -> None:
        if self._key:
            socket.send(json.dumps({"type": "auth", "payload": {"token": self._key}}))
            if json.loads(socket.recv(self._quiet))["type"] != "auth_success":
                raise Refused("The server refuses the API key.")

    def _listen(self, socket: ClientConnection) -> None:
        while not self._stopping.is_set():
            message = self._receive(socket)
            if message["type"] == "chat":
                with self._changed:
                    said = message["payload"]
                    self._lines.append(Line(next(self._numbers), said["playerName"], said["message"]))
                    self._changed.notify_all()

    def _receive(self, socket: ClientConnection) -> Any:
        try:
            return json.loads(socket.recv(self._quiet))
        except TimeoutError:
            socket.send(json.dumps({"type": "ping"}))
            return json.loads(socket.recv(self._quiet))
