"""HTTP requests to the cluster's own servers: no proxy is used, and no redirect followed."""

import http.client
from contextlib import closing


def fetch(address: str, path: str, body: str | None = None,
          headers: dict[str, str] | None = None) -> str | None:
    """The reply's body if it is a 200. With a `body`, the request is a POST."""
    try:
        with closing(http.client.HTTPConnection(address, timeout=10)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            reply = connection.getresponse()
            return reply.read().decode() if reply.status == 200 else None
    except (OSError, http.client.HTTPException):
        return None
