"""The API's replies, checked against its own OpenAPI description."""

import time
from concurrent.futures import ThreadPoolExecutor

import jsonschema

from harness import query, wait_for

URL = "https://example.com/"


def closed(schema):
    """The schema with undescribed members forbidden, so that a new field must be described."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {**extra, **{name: closed(value) for name, value in schema.items()}}


class DescribedApi:
    def __init__(self, server, token):
        self.server, self.token = server, token
        self.spec = server.get("/api/v1/openapi.json").json
        self.uncalled = {(method.upper(), path) for path, item in self.spec["paths"].items()
                         for method in item if method != "parameters"}

    def validate(self, value, content):
        schema = closed({**content["schema"], "components": self.spec["components"]})
        jsonschema.Draft202012Validator(schema).validate(value)

    def call(self, method, pattern, body=None, search="", **names):
        operation = self.spec["paths"][pattern][method.lower()]
        described = {parameter["name"] for parameter in operation.get("parameters", [])}
        assert {pair.split("=")[0] for pair in search.split("&") if pair} <= described
        if isinstance(body, dict):
            self.validate(body, operation["requestBody"]["content"]["application/json"])
        reply = self.server.request(method, f"{pattern.format(**names)}?{search}", body,
                                    token=self.token)
        if reply.status >= 400:
            response = self.spec["components"]["responses"]["Problem"]
        else:
            response = operation["responses"]["3XX" if reply.status >= 300 else str(reply.status)]
            self.uncalled.discard((method, pattern))
        assert bool(reply.body) == ("content" in response)
        if reply.body:
            content = response["content"][reply.headers.get_content_type()]
            if "schema" in content:
                self.validate(reply.json, content)
        return reply


def test_every_described_operation_answers_as_described(shorty, server):
    api = DescribedApi(server, shorty.token("dana", "--admin"))
    full = {"longURL": URL, "userId": 7, "alias": "full", "title": "T", "tags": ["a"],
            "expirationTime": 4102444800, "startTime": "2020-01-01", "maxVisits": 9,
            "redirectStatus": 307, "forwardQuery": True, "forwardPath": True, "disabled": False,
            "password": None, "reuse": True, "template": URL + "{1}", "confirm": False,
            "rules": [{"when": {"device": ["ios"]}, "longURL": URL}], "replaceQuery": True,
            "utm": ["source=a"], "shared": True, "group": "docs"}
    api.call("POST", "/api/v1/groups", {"name": "docs"})
    assert {*full, "domain"} == api.spec["components"]["schemas"]["NewLink"]["properties"].keys()
    created = api.call("POST", "/api/v1/links", full)
    assert created.location == "/api/v1/links/full"
    assert (created.json["expirationTime"], created.json["startTime"]) == (
        "2100-01-01T00:00:00.000Z", "2020-01-01T00:00:00.000Z")
    api.call("POST", "/create", {"longURL": URL})
    assert api.call("POST", "/create", {"longURL": URL, "alias": "FULL"}).json["field"] == "alias"
    for pattern in ["/{key}", "/r/{key}", "/api/v1/links/{key}", "/api/v1/links/{key}/stats",
                    "/api/v1/links/{key}/qr.svg", "/api/v1/links/{key}/qr.png"]:
        api.call("GET", pattern, key="full")
        assert api.call("GET", pattern, key="missing").status == 404
    api.call("GET", "/api/v1/links", search="limit=1&search=example&tag=&userId=&cursor=")
    api.call("GET", "/api/v1/resolve", search="key=full&as=device=ios")
    edited = api.call("PATCH", "/api/v1/links/{key}", {"title": None, "maxVisits": None},
                      key="full").json
    assert (edited["title"], edited["maxVisits"], edited["tags"]) == (None, None, ["a"])
    api.call("DELETE", "/api/v1/links/{key}", key="full")
    assert api.call("GET", "/api/v1/links", search="state=deleted").json["links"][0]["deletionTime"]
    api.call("POST", "/api/v1/links/{key}/undo", {"deleted": True}, key="full")
    api.call("GET", "/api/v1/links/{key}/history", key="full")
    api.call("POST", "/api/v1/domains", {"url": "b.example", "home": URL})
    api.call("PATCH", "/api/v1/domains/{host}", {"home": None, "gone": URL}, host="b.example")
    other = api.call("POST", "/api/v1/links",
                     {"longURL": "http://a,b", "alias": "a/b", "domain": "b.example"})
    assert other.location == "/api/v1/links/a%2Fb?domain=b.example"
    api.call("GET", "/api/v1/links/{key}/qr.svg", search="domain=b.example", key="a%2Fb")
    api.call("DELETE", "/api/v1/links/{key}", search="domain=b.example&forever=true", key="a%2Fb")
    for pattern in ["/api/v1/events", "/api/v1/domains", "/api/v1/domains/{host}"]:
        api.call("GET", pattern, host="b.example")
    api.call("DELETE", "/api/v1/domains/{host}", host="b.example")
    assert len(api.call("POST", "/api/v1/rewrite", {"text": f"{URL} http://a:b"}).json["urls"]) == 2
    assert api.call("PATCH", "/api/v1/links/{key}", {"addTags": ["b"], "dryRun": True},
                    key="full").json["changes"] == {"tags": {"from": ["a"], "to": ["a", "b"]}}
    for by in ["", "day", "miss"]:
        assert api.call("GET", "/api/v1/stats", search=f"by={by}&days=2").status == 200
    assert api.call("GET", "/api/v1/tags").json["tags"][0]["name"] == "a"
    assert api.call("PATCH", "/api/v1/tags/{name}", {"newName": "b"}, name="a").status == 200
    assert api.call("DELETE", "/api/v1/tags/{name}", name="b").status == 200
    rows = f"key,url,unknown\nrow,{URL},x\nbad,bad\n"
    assert len(api.call("POST", "/api/v1/import", rows, "report=true").json["messages"]) == 4
    for form in ["jsonl", "csv"]:
        assert api.call("GET", "/api/v1/export", search=f"format={form}").status == 200
    api.call("POST", "/api/v1/prune", {"history": "1d", "dryRun": True})
    for scheme in ["snowflake", "uuid4", "uuid7", "sharded", "ulid", "typeid"]:
        (issued,) = api.call("POST", "/api/v1/ids", {"scheme": scheme}).json["ids"]
        for search in ["bits=true", "layout=all"]:
            assert api.call("GET", "/api/v1/ids/{id}", search=search, id=issued).status == 200
    scan = {"text": f"{issued} id=6854717870488702213", "annotate": True, "bits": True}
    assert len(api.call("POST", "/api/v1/ids/scan", scan).json["ids"]) == 2
    api.call("POST", "/api/v1/users", {"name": "erin"})
    api.call("PATCH", "/api/v1/users/{name}", {"admin": True}, name="erin")
    for change in ["join", "leave"]:
        api.call("POST", "/api/v1/groups/{name}/" + change, {"users": ["erin"]}, name="docs")
    api.call("GET", "/api/v1/groups")
    api.call("DELETE", "/api/v1/groups/{name}", name="docs")
    api.call("POST", "/api/v1/users/{name}/identities", {"issuer": URL, "subject": "1"},
             name="erin")
    api.call("DELETE", "/api/v1/users/{name}/identities", name="erin")
    api.call("GET", "/api/v1/users/{name}", name="erin")
    token = api.call("POST", "/api/v1/tokens", {"userId": "erin", "expirationTime": "1d"}).json
    for pattern in ["/api/v1/users", "/api/v1/tokens", "/api/v1/session", "/api/v1/openapi.json",
                    "/api/v1/session/status", "/healthz", "/readyz", "/metrics"]:
        api.call("GET", pattern)
    api.call("DELETE", "/api/v1/tokens/{id}", id=token["id"])
    api.call("DELETE", "/api/v1/users/{name}", name="erin")
    api.call("POST", "/api/v1/session")
    api.call("DELETE", "/api/v1/session")
    assert api.uncalled == set()


def test_a_bad_request_names_its_cause(server):
    for body, cause in [
        ("", "longURL"), ("{", "invalid JSON"), ("[]", "object"), (b'{"title":"\xff"}', "UTF-8"),
        ('{"longURL":"a.example"}\0x', "NUL"), ({"longURL": 5}, "string"),
        ('{"longURL":"a.example","longURL":"b.example"}', "twice"),
        ({"longUrl": URL}, "'longUrl'"), ({"longURL": URL, "tags": "a"}, "array"),
        ({"longURL": URL, "maxVisits": 1.5}, "1.5"), ({"longURL": URL, "disabled": 1}, "true"),
        ({"longURL": URL, "expirationTime": "2030-02-30"}, "2030-02-30"),
        ({"longURL": f"http://127.0.0.1:{server.port}/r/abc"}, "short URL"),
    ]:
        reply = server.post("/create", body)
        assert (reply.status, reply.json["code"]) == (400, "invalid"), body
        assert cause in reply.json["detail"]
    assert "hunter2" not in server.post("/create", '{"password":"hunter2').text
    for search, cause in [("limit=0", "1000"), ("limit=x", "'x'"), ("cursor=x", "cursor"),
                          ("user=a", "userId"), ("search=%ff", "UTF-8")]:
        assert cause in server.get(f"/api/v1/links?{search}").json["detail"]
    assert server.get("/create").headers["Allow"] == "POST"
    assert server.get("/api/v1/links").json == {"links": [], "nextCursor": None}


def test_paging_misses_and_repeats_nothing_while_links_change(shorty, server):
    keys = [link["key"] for link in
            shorty.json_lines("create", "-", "--tag", "t", stdin="a.example\n" * 30)]
    seen, cursor = [], ""
    while cursor is not None:
        page = server.get(f"/api/v1/links?tag=t&limit=10&cursor={cursor}").json
        seen += [link["key"] for link in page["links"]]
        cursor = page["nextCursor"]
        shorty.create(URL, "--tag", "t")
        shorty.ok("delete", seen[-1])
    assert seen == keys[::-1]


def test_an_idempotency_key_gives_one_link_for_a_day(shorty):
    first, second = shorty.token("a"), shorty.token("b")
    servers = [shorty.serve(), shorty.serve()]

    def create(number=0, token=first, url=URL):
        return servers[number % 2].post("/api/v1/links", {"longURL": url}, token=token,
                                        headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(10) as pool:
        (key,) = {reply.json["key"] for reply in pool.map(create, range(10))}
    assert create(token=second).json["key"] != key
    assert create(url=URL + "other").status == 409
    shorty.ok("delete", key)
    assert create().status == 410
    query(shorty.db, "UPDATE idempotent_requests SET made_at = made_at - 86400000")
    assert create().status == 201
    assert query(shorty.db, "SELECT count(*) FROM idempotent_requests") == [(1,)]


def test_a_repeat_is_known_after_its_expiry_and_by_its_password(server):
    def create(**fields):
        return server.post("/create", {"longURL": URL, **fields},
                           headers={"Idempotency-Key": ",".join(fields)})

    assert [create(password=word).status for word in ["a", "a", "b", ""]] == [200, 200, 409, 409]
    soon = int(time.time()) + 3
    key = create(expirationTime=soon).json["key"]
    wait_for(lambda: server.get(f"/{key}").status == 410, "the expiry")
    assert create(expirationTime=soon).json["key"] == key
    assert create(expirationTime=soon - 1).status == 400
