"""Keys with slashes, forgiving lookups, and who may take which key."""

from urllib.parse import quote

from harness import wait_for

URL = "https://example.com/"


def test_the_longest_key_that_fits_wins(shorty, server):
    shorty.create(URL + "city", "--alias", "rome", "--forward-path")
    assert server.get("/rome/menu").location == URL + "city/menu"
    shorty.create(URL + "menu", "--alias", "rome/menu")
    shorty.create(URL + "wine", "--alias", "rome/menu/wine", "--forward-path")
    wait_for(lambda: server.get("/rome/menu").location == URL + "menu", "the new key")
    for path, target in [("rome", "city"), ("rome/map", "city/map"), ("rome/menu/", "menu"),
                         ("r/Rome/MENU.", "menu"), ("rome/menu/x", "city/menu/x"),
                         ("rome/menu/wine/red", "wine/red"), ("rome%2Fmenu", "menu"),
                         ("rome/.", "city/."), ("rome/menu&utm=a/b", "menu")] * 2:
        assert server.get("/" + path).location == URL + target, path
        assert shorty.ok("resolve", "/" + path) == URL + target
    assert server.get("/api/v1/links/rome%2Fmenu").json["shortURL"].endswith("/rome/menu")
    for command in ["delete", "show", "undo"]:
        shorty.fails(1, command, "rome/map")
    shorty.ok("delete", "rome/menu")
    wait_for(lambda: server.get("/rome/menu").location == URL + "city/menu", "the delete")


def test_what_is_pasted_with_a_key_is_forgiven(shorty, server):
    for alias in ["docs", "on-call", "❤\ufe0f", "end_"]:
        shorty.create(URL + quote(alias), "--alias", alias)
    generated = shorty.create(URL + "generated")
    tails = ["%E2%80%8B", "%20", "%E3%80%82", "%E2%80%9D", "**", "&fbclid=x", "%60", "/%E3%80%82",
             ").%20&a=b/c"]
    for tail in tails:
        assert server.get("/docs" + tail).location == URL + "docs", tail
        assert server.get(f"/{generated}{tail}").location == URL + "generated", tail
    for typed, alias in [("oncall", "on-call"), ("O-N-Call!", "on-call"), ("❤", "❤\ufe0f"),
                         ("end_。", "end_")]:
        assert server.get("/" + quote(typed)).location == URL + quote(alias)
        assert shorty.ok("resolve", typed) == URL + quote(alias)
        assert URL in server.get(f"/{quote(typed)}+").text
        shorty.fails(1, "delete", typed)
    for miss in ["docsx", "docs&x", "on_call", generated.swapcase(),
                 f"{generated[0]}-{generated[1:]}", "docs/" + "a/" * 3000, "x" * 8000]:
        assert server.get("/" + miss).status == 404, miss[:20]


def test_an_exact_key_wins_and_then_the_oldest(shorty):
    for alias in ["on-call", "onc-all", "OnCall"]:
        shorty.create(URL + alias, "--alias", alias)
    assert shorty.lines("resolve", "onc-all", "oncall", "o-ncall") == [
        URL + "onc-all", URL + "OnCall", URL + "on-call"]


def test_only_its_editors_add_keys_beneath_a_forwarding_link(shorty, server):
    dana, erin = shorty.token("dana"), shorty.token("erin")

    def create(alias, token, **more):
        return server.post("/create", {"longURL": URL, "alias": alias, **more}, token=token).status

    assert create("wiki-x", dana, forwardPath=True) == create("plain", dana) == 200
    assert create("mine", erin) == create("plain/a", erin) == 200
    for alias in ["wiki-x/a", "WikiX/a/b"]:
        assert create(alias, erin) == 403
        assert server.request("PATCH", "/api/v1/links/mine", {"alias": alias},
                              token=erin).status == 403
        assert create(alias, dana) == 200


def test_no_spelling_gets_beneath_another_members_generated_key(shorty, server):
    dana, erin = shorty.token("dana"), shorty.token("erin")
    key = server.post("/create", {"longURL": URL, "forwardPath": True}, token=dana).json["key"]
    for start in [key, key.swapcase(), f"{key[:3]}-{key[3:]}"]:
        assert server.post("/create", {"longURL": URL + "taken", "alias": f"{start}/a"},
                           token=erin).status == 403
    assert server.get(f"/{key}/a").location == URL + "a"


def test_a_key_beneath_a_forwarding_link_has_its_preview(shorty, server):
    shorty.create(URL, "--alias", "rome", "--forward-path")
    shorty.create(URL + "carta", "--alias", "rome/menu")
    preview = server.get("/rome/menu+")
    assert preview.status == 200 and URL + "carta" in preview.text
    assert server.get("/rome/c++").location == URL + "c++"


def test_a_deleted_generated_key_is_not_for_another_member(shorty, server):
    dana, erin, boss = shorty.token("dana"), shorty.token("erin"), shorty.token("boss", "--admin")

    def create(token, **more):
        return server.post("/create", {"longURL": URL, **more}, token=token)

    for query, rightful in [("", dana), ("?forever=true", boss)]:
        key = create(dana).json["key"]
        assert server.request("DELETE", f"/api/v1/links/{key}{query}", token=dana).status == 204
        for alias in [key, key.swapcase(), f"{key[:3]}-{key[3:]}", f"{key}/x"]:
            assert create(erin, alias=alias).status == 409, alias
        assert create(rightful, alias=key).status == 200
    create(dana, alias="chosen")
    server.request("DELETE", "/api/v1/links/chosen", token=dana)
    assert create(erin, alias="chosen").status == 200
