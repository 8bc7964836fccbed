"""Every route, as every kind of caller. A new route fails this until it has a line in ROUTES."""

import itertools
import re

from harness import ROOT

URL = "https://example.com/"
CALLERS = ["stranger", "removed", "other", "colleague", "owner", "admin"]

# Who gets through. The colleague is in the group `docs`, and `other` is a member who is not.
ANYONE = set(CALLERS)
USERS = {"other", "colleague", "owner", "admin"}
OWNER = {"owner", "admin"}
ADMIN = {"admin"}
SHLINK = "/api/shlink/rest/v3"

# For these, {key} is each kind of the owner's links in turn.
LINKS = {"private": {}, "grouped": {"group": "docs"}, "shared": {"shared": True}}
EDITORS = {"private": OWNER, "grouped": OWNER | {"colleague"}, "shared": OWNER}
READERS = {**EDITORS, "shared": USERS}

# The method, the route with any query, the body, who gets through, and the status that they get.
# Others get 401 or 403. The lines run in order, so an admin's may prepare for the next.
ROUTES = [
    ("GET", "/{key}", None, ANYONE, 302),
    ("GET", "/r/{key}", None, ANYONE, 302),
    ("POST", "/{key}", None, ANYONE, 302),
    ("OPTIONS", "*", None, ANYONE, 200),
    *[("GET", path, None, ANYONE, 200) for path in [
        "/", "/-/", "/-/{file}", "/favicon.ico", "/robots.txt", "/-/opensearch.xml", "/healthz",
        "/readyz", "/api/v1/openapi.json"]],
    ("GET", "/-/go?q=a", None, ANYONE, 302),
    # This server has no provider.
    ("GET", "/-/oidc/login", None, ANYONE, 404),
    ("GET", "/-/oidc/callback", None, ANYONE, 404),
    ("GET", "/metrics", None, USERS, 200),
    ("GET", "/yourls-api.php?signature={token}&action=db-stats", None, USERS, 200),
    ("POST", "/yourls-api.php?signature={token}&action=db-stats", None, USERS, 200),

    ("POST", "/create", {"longURL": URL, "shared": True, "group": "docs"}, USERS, 200),
    ("POST", "/create", {"longURL": URL, "userId": "owner"}, OWNER, 200),
    ("POST", "/api/v1/links", {"longURL": URL, "userId": "owner"}, OWNER, 201),
    ("POST", "/api/v1/links", {"longURL": URL, "userId": "new"}, ADMIN, 201),
    ("GET", "/api/v1/links", None, USERS, 200),
    ("GET", "/api/v1/links?userId=owner", None, OWNER, 200),
    ("GET", "/api/v1/links?userId=owner&shared=true", None, USERS, 200),
    ("GET", "/api/v1/links/{key}", None, READERS, 200),
    ("GET", "/api/v1/links/{key}/stats", None, READERS, 200),
    ("GET", "/api/v1/links/{key}/qr.svg", None, READERS, 200),
    ("GET", "/api/v1/links/{key}/qr.png", None, READERS, 200),
    ("PATCH", "/api/v1/links/{key}", {"title": "T"}, EDITORS, 200),
    ("PATCH", "/api/v1/links/{key}", {"userId": "other"}, EDITORS, 200),
    ("DELETE", "/api/v1/links/{key}", None, EDITORS, 204),
    ("DELETE", "/api/v1/links/{key}?forever=true", None, EDITORS, 204),
    ("GET", "/api/v1/links/{key}/history", None, EDITORS, 200),
    ("POST", "/api/v1/links/{key}/undo", {"to": 1}, EDITORS, 200),
    ("GET", "/api/v1/resolve?key={key}", None, USERS, 200),
    ("GET", "/api/v1/resolve?key={key}-limited", None, EDITORS, 200),
    ("GET", "/api/v1/resolve?key=locked", None, OWNER, 200),
    ("POST", "/api/v1/rewrite", {"text": URL}, USERS, 200),
    ("GET", "/api/v1/stats", None, USERS, 200),
    ("GET", "/api/v1/stats?key={key}", None, READERS, 200),
    ("GET", "/api/v1/stats?by=miss", None, ADMIN, 200),
    ("GET", "/api/v1/tags", None, USERS, 200),
    ("PATCH", "/api/v1/tags/{name}", {"newName": "renamed"}, OWNER, 200),
    ("DELETE", "/api/v1/tags/{name}", None, OWNER, 200),
    ("POST", "/api/v1/import", {"url": URL}, USERS, 200),
    ("POST", "/api/v1/import?userId=owner", {"url": URL}, OWNER, 200),
    ("POST", "/api/v1/import?strict=true", {"url": URL}, ADMIN, 200),
    ("GET", "/api/v1/export", None, USERS, 200),
    ("GET", "/api/v1/events", None, USERS, 200),
    ("POST", "/api/v1/prune", {}, ADMIN, 200),

    ("GET", "/api/v1/domains", None, USERS, 200),
    ("POST", "/api/v1/domains", {"url": "https://b.example"}, ADMIN, 201),
    ("GET", "/api/v1/domains/{host}", None, USERS, 200),
    ("PATCH", "/api/v1/domains/{host}", {"fallback": True}, ADMIN, 200),
    ("DELETE", "/api/v1/domains/{host}", None, ADMIN, 204),

    ("POST", "/api/v1/ids", {}, USERS, 200),
    ("POST", "/api/v1/ids", {"scheme": "ticket", "skipTo": 9}, ADMIN, 200),
    ("POST", "/api/v1/ids/scan", {"text": "a"}, USERS, 200),
    ("GET", "/api/v1/ids/{id}", None, USERS, 200),

    ("GET", "/api/v1/session", None, USERS, 200),
    ("GET", "/api/v1/session/status", None, USERS | {"stranger"}, 200),
    ("POST", "/api/v1/session", None, USERS, 200),
    ("DELETE", "/api/v1/session", None, USERS, 204),
    ("GET", "/api/v1/users", None, ADMIN, 200),
    ("POST", "/api/v1/users", {"name": "spare"}, ADMIN, 201),
    ("GET", "/api/v1/users/{name}", None, ADMIN, 200),
    ("PATCH", "/api/v1/users/{name}", {"admin": True}, ADMIN, 200),
    ("POST", "/api/v1/users/{name}/identities", {"issuer": URL, "subject": "1"}, ADMIN, 204),
    ("DELETE", "/api/v1/users/{name}/identities", None, ADMIN, 204),
    ("DELETE", "/api/v1/users/{name}?giveTo=owner&erase=true", None, ADMIN, 204),
    ("GET", "/api/v1/groups", None, USERS, 200),
    ("POST", "/api/v1/groups", {"name": "spare"}, ADMIN, 201),
    ("POST", "/api/v1/groups/{name}/join", {"users": ["other"]}, ADMIN, 200),
    ("POST", "/api/v1/groups/{name}/leave", {"users": ["other"]}, ADMIN, 200),
    ("DELETE", "/api/v1/groups/{name}", None, ADMIN, 204),
    ("GET", "/api/v1/tokens", None, USERS, 200),
    ("POST", "/api/v1/tokens", {"userId": "owner"}, OWNER, 201),
    ("DELETE", "/api/v1/tokens/{id}", None, OWNER, 204),

    ("GET", SHLINK + "/health", None, ANYONE, 200),
    ("GET", SHLINK + "/mercure-info", None, USERS, 501),
    *[("GET", SHLINK + path, None, USERS, 200) for path in [
        "/short-urls", f"/short-urls/shorten?longUrl={URL}", "/visits", "/visits/orphan",
        "/visits/non-orphan", "/tags", "/tags/stats", "/domains", "/domains/{host}/visits"]],
    ("GET", SHLINK + "/short-urls?apiKeyName=owner", None, OWNER, 200),
    ("POST", SHLINK + "/short-urls", {"longUrl": URL}, USERS, 200),
    *[("GET", SHLINK + "/short-urls/{key}" + part, None, READERS, 200)
      for part in ["", "/redirect-rules", "/visits"]],
    ("PATCH", SHLINK + "/short-urls/{key}", {"title": "T"}, EDITORS, 200),
    ("DELETE", SHLINK + "/short-urls/{key}", None, EDITORS, 204),
    ("POST", SHLINK + "/short-urls/{key}/redirect-rules", {"redirectRules": []}, EDITORS, 200),
    ("DELETE", SHLINK + "/short-urls/{key}/visits", None, EDITORS, 200),
    ("DELETE", SHLINK + "/visits/orphan", None, USERS, 200),
    ("GET", SHLINK + "/tags/{name}/visits", None, OWNER, 200),
    ("PUT", SHLINK + "/tags", {"oldName": "spare", "newName": "spare"}, OWNER, 204),
    ("DELETE", SHLINK + "/tags?tags[]=unused", None, USERS, 204),
    ("PATCH", SHLINK + "/domains/redirects", {"domain": "DEFAULT"}, ADMIN, 200),
]


def refusal(caller, route):
    if route.startswith("/yourls-api.php"):
        return {403, 429}
    if caller not in USERS:
        # One address may fail only 20 sign-ins a minute.
        return {401} if caller == "stranger" else {401, 429}
    if route.startswith(SHLINK):
        # To Shlink's clients, what they may not see is not there.
        return {403, 404}
    return {404} if route in ("/api/v1/tokens/{id}", "/api/v1/tags/{name}") else {403}


def test_each_route_as_each_caller(shorty, server):
    tokens = {name: shorty.token(name, *["--admin"] * (name == "admin")) for name in CALLERS[1:]}
    shorty.ok("group", "add", "docs")
    shorty.ok("group", "join", "docs", "colleague", "removed")
    shorty.ok("user", "remove", "removed")
    server.usual_token = None
    numbers = itertools.count()

    def as_owner(path, **fields):
        reply = server.post(path, fields, token=tokens["owner"])
        assert reply.status == 201, reply.text
        return reply.json

    def new_link(alias, kind, **more):
        return as_owner("/api/v1/links", longURL=URL, alias=alias, **LINKS[kind], **more)["key"]

    def path_of(method, route, kind, token):
        values = {"key": kind, "file": "app.js", "host": "b.example", "name": "spare",
                  "id": "1050118621198921728", "token": token or ""}
        if method != "GET" and "{key}" in route:
            values["key"] = new_link(f"fresh{next(numbers)}", kind)
        if route == "/api/v1/tokens/{id}":
            values["id"] = as_owner("/api/v1/tokens")["id"]
        if route.startswith(SHLINK):
            values["host"] = "DEFAULT"
        if "/tags/{name}" in route:
            new_link(f"fresh{next(numbers)}", "shared", tags=["spare"])
        return route.format(**values)

    new_link("locked", "shared", password="x")
    for kind in LINKS:
        new_link(kind, kind)
        new_link(f"{kind}-limited", kind, maxVisits=1)
    wrong = []
    for method, route, body, admitted, status in ROUTES:
        by_kind = admitted if isinstance(admitted, dict) else {"private": admitted}
        for kind, names in by_kind.items():
            for caller in CALLERS:
                token = tokens.get(caller)
                headers = {"X-Api-Key": token} if token and route.startswith(SHLINK) else {}
                got = server.request(method, path_of(method, route, kind, token), body, headers,
                                     token=token)
                if got.status not in ({status} if caller in names else refusal(caller, route)):
                    wrong.append((method, route, kind, caller, got.status))
    assert not wrong, "\n".join(map(str, wrong))


def test_no_route_is_left_out(server):
    described = {(method.upper(), path)
                 for path, methods in server.get("/api/v1/openapi.json").json["paths"].items()
                 for method in methods.keys() - {"parameters"}}
    # The OpenAPI file lacks the pages and the other shorteners' APIs.
    written = {route for source in (ROOT / "lib/shorty/http").rglob("*.cpp") for route in
               re.findall(r'"([A-Z]+)",\s*"([^"]+)",\s*Access::', source.read_text())}
    assert described | written == {(method, route.split("?")[0]) for method, route, *_ in ROUTES}
