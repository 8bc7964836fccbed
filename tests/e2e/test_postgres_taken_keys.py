"""Creates on PostgreSQL presume that their keys and IDs are free. Here they are not."""

from concurrent.futures import ThreadPoolExecutor

from harness import query
from on_postgres import *  # noqa: F401, F403
from on_postgres import serve_as_admin

OLD = "https://example.com/old"
URLS = [f"https://example.com/{number}" for number in range(150)]


def refusals(postgres, index):
    return (postgres.folder / "log").read_text().count(f'unique constraint "{index}"')


def take_every_third_key_to_come(shorty):
    """Returns the targets of those links, by their keys."""
    # Far ahead of the clock, behind which a counter cannot be set back.
    set_counter = "UPDATE counters SET taken = 10 ^ 11"
    first = shorty.create(OLD)
    query(shorty.db, set_counter)
    keys = [link["key"] for link in shorty.json_lines("create", "-", stdin=f"{OLD}\n" * 147)]
    shorty.ok("delete", "-", stdin="\n".join(set(keys) - set(keys[::3])))
    query(shorty.db, set_counter)
    return dict.fromkeys([first, *keys[::3]], OLD)


def targets(shorty):
    return {link["key"]: link["longURL"] for link in shorty.json_lines("list", "--limit", "1000")}


def test_a_batch_passes_over_keys_that_are_taken(shorty, postgres):
    old, before = take_every_third_key_to_come(shorty), refusals(postgres, "redirects_by_key")
    links = shorty.json_lines("create", "-", "--tag", "new", stdin="\n".join(URLS))
    assert refusals(postgres, "redirects_by_key") > before
    assert [link["longURL"] for link in links] == URLS
    assert targets(shorty) == old | {link["key"]: link["longURL"] for link in links}
    assert shorty.ok("check") == "ok: 200 links"
    assert query(shorty.db, "SELECT count(*) FROM events WHERE link_id IN "
                 "(SELECT link_id FROM link_tags)") == [(150,)]


def test_a_taken_key_fails_no_request_and_doubles_no_repeat(shorty, postgres):
    old, before = take_every_third_key_to_come(shorty), refusals(postgres, "redirects_by_key")
    server = serve_as_admin(shorty)

    def create(url):
        reply = server.post("/create", {"longURL": url}, headers={"Idempotency-Key": url})
        assert reply.status == 200, reply.text
        return reply.json["key"], url

    with ThreadPoolExecutor(24) as pool:
        made = set(pool.map(create, sorted(URLS * 2)))
    assert refusals(postgres, "redirects_by_key") > before
    assert len(made) == len(URLS) and targets(shorty) == old | dict(made)
    assert shorty.ok("check") == "ok: 200 links"


def test_a_batch_passes_over_ids_that_are_taken(shorty, postgres):
    shorty.create()
    # Another writer takes the first ID that is tried, and then each tenth, just ahead of its link.
    query(shorty.db, """
        CREATE SEQUENCE tries MINVALUE 0;
        GRANT ALL ON tries TO PUBLIC;
        CREATE FUNCTION take_id() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE rival links := NEW;
        BEGIN
          rival.target := 'rival';
          IF nextval('tries') % 10 = 0 THEN INSERT INTO links SELECT rival.*; END IF;
          RETURN NEW;
        END $$;
        CREATE TRIGGER take_id BEFORE INSERT ON links FOR EACH ROW
        WHEN (NEW.target != 'rival') EXECUTE FUNCTION take_id()""")
    links = shorty.json_lines("create", "-", stdin="\n".join(URLS))
    assert refusals(postgres, "links_pkey") > 0
    assert query(shorty.db, "SELECT id FROM links WHERE target = 'rival'")
    query(shorty.db, "DELETE FROM links WHERE target = 'rival'")
    assert [link["longURL"] for link in links] == URLS
    assert shorty.ok("check") == "ok: 151 links"
