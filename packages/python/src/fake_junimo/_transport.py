import json
import warnings
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import Any
from urllib.parse import urlsplit

from ._errors import JunimoError, UnsettledWarning, VerificationError


class Transport:
    """JSON over kept connections. Each request has one to itself, so a thread that waits holds up no other."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme != "http" or not parts.hostname:
            raise JunimoError(f"the control API's URL must begin with http://, unlike {url!r}")
        self._address = parts.netloc
        self._idle: list[HTTPConnection] = []

    def request(self, method: str, path: str, body: object = None) -> Any:
        __tracebackhide__ = True
        sent = None if body is None else json.dumps(body).encode()
        try:
            response, received = self._exchange(method, path, sent)
            answer = json.loads(received)
        except (OSError, HTTPException, ValueError) as error:
            raise JunimoError(f"no stack answers at http://{self._address}: {error}") from None
        if response.status >= 400:
            kind = VerificationError if (path, response.status) == ("/calls/verify", 409) else JunimoError
            raise kind(answer.get("error", received.decode()), response.status)
        if response.getheader("X-Fake-Junimo-Settled") == "false":
            warnings.warn(f"the fakes were still busy after {method} {path}", UnsettledWarning, stacklevel=2)
        return answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[HTTPResponse, bytes]:
        try:
            return self._exchange_on(self._idle.pop(), method, path, body)
        except (IndexError, ConnectionError):
            # None was kept, or the stack has closed it for being idle and so has not read the request.
            return self._exchange_on(HTTPConnection(self._address, timeout=None), method, path, body)

    def _exchange_on(
        self, connection: HTTPConnection, method: str, path: str, body: bytes | None
    ) -> tuple[HTTPResponse, bytes]:
        try:
            connection.request(method, path, body)
            response = connection.getresponse()
            received = response.read()
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        return response, received
