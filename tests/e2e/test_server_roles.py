import signal

from harness import query, wait_for

SHARED = ["/healthz", "/readyz", "/metrics", "/robots.txt", "/favicon.ico", "/-/theme.css"]


def test_each_role_serves_its_own_load_and_never_says_404_for_the_other(shorty):
    key = shorty.create()
    redirects = shorty.serve("--role", "redirect")
    creates = shorty.serve("--role", "create")
    links = {"/" + key: 302, "/r/" + key: 302, f"/{key}+": 200, "/absent": 404}
    rest = {"/": 200, "/api/v1/links": 200, "/api/v1/openapi.json": 200}
    for server, own, other, name in [(redirects, links, rest, "redirect"),
                                     (creates, rest, links, "create")]:
        assert {path: server.get(path).status for path in own} == own
        assert [server.get(path).status for path in SHARED] == [200] * len(SHARED)
        for path in other:
            reply = server.get(path)
            assert reply.status == 503 and f"has the role {name}" in reply.json["detail"]
    assert redirects.post("/create", {"longURL": "example.com"}).status == 503
    assert creates.post("/" + key, "password=x").status == 503
    assert creates.get("/readyz?role=redirect").status == 503
    assert creates.get("/readyz?role=both").status == 400
    wait_for(lambda: query(shorty.db, "SELECT * FROM leases"), "the create node's lease")
    assert creates.stop() == 0
    assert query(shorty.db, "SELECT * FROM leases") == []


def test_readiness_fails_first_and_a_second_signal_ends_the_wait(shorty):
    key = shorty.create()
    server = shorty.serve("--drain", "1h")
    server.process.send_signal(signal.SIGTERM)
    wait_for(lambda: server.get("/readyz").status == 503, "the node to drain")
    assert (server.get("/" + key).status, server.get("/healthz").status) == (302, 200)
    assert server.post("/create", {"longURL": "example.com"}).status == 200
    assert server.stop() == 0
    assert shorty.serve("--drain", "1s").stop() == 0


def test_a_database_without_its_key_secret_is_not_ready(shorty, server):
    assert server.get("/readyz").status == 200
    query(shorty.db, "DELETE FROM id_state")
    assert server.get("/readyz").status == 503


def test_settings_that_do_not_go_together_are_named(shorty):
    for cause, *flags in [("one of all, redirect, create", "--role", "both"),
                          ("a duration", "--drain", "soon"),
                          ("give --redis URL", "--counter", "redis"),
                          ("--redis needs --db", "--redis", "redis://localhost"),
                          ("--read-db needs --db", "--read-db", "postgresql://localhost/x")]:
        assert cause in shorty.fails(2, "serve", "--listen", "127.0.0.1:0", *flags)
    assert not shorty.db.exists()
