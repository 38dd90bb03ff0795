"""JunimoServer's HTTP API."""

import json
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from .errors import Refused, Unreachable


@dataclass
class Server:
    url: str
    key: str | None = field(default=None, repr=False)
    timeout: float = 10

    def call(self, method: str, path: str, **query: object) -> Any:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        # A POST without a length gets 411.
        body = b"" if method == "POST" else None
        request = Request(f"{self.url}{path}?{urlencode(query)}", body, headers, method=method)
        try:
            with urlopen(request, timeout=self.timeout) as response:
                answer = json.load(response)
        except HTTPError as error:
            error.close()
            if error.code == 401:
                raise Refused("The server refuses the API key.") from None
            raise Unreachable(f"The server answers {error.code}.") from None
        except (OSError, HTTPException, ValueError):
            raise Unreachable("The server does not answer.") from None
        # Most refusals come with status 200.
        if answer.get("success") is False:
            raise Refused(answer["error"])
        return answer
