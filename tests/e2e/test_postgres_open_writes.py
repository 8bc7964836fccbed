"""What goes on, and what must wait, while another node's write has not yet committed."""

import subprocess
from contextlib import contextmanager

from harness import PATIENCE_S, query, wait_for
from on_postgres import *  # noqa: F401, F403

URL = "https://example.com/"

# It holds up the commit of any write to a link with the title `held`, while the table has a row.
GATE = """
CREATE TABLE public.gate AS SELECT 1 AS closed;
CREATE FUNCTION public.wait_at_gate() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
  WHILE EXISTS (SELECT FROM public.gate) LOOP PERFORM pg_sleep(0.01); END LOOP;
  RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER gate AFTER INSERT OR UPDATE ON shorty.links INITIALLY DEFERRED
  FOR EACH ROW WHEN (NEW.title = 'held') EXECUTE FUNCTION public.wait_at_gate()
"""
WAITING = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


@contextmanager
def uncommitted(shorty, *command):
    query(shorty.db, GATE)
    with shorty.start(*command, "--title", "held", stdout=subprocess.DEVNULL) as held:
        try:
            wait_for(lambda: query(shorty.db, WAITING), "the held write")
            yield
            assert held.poll() is None
        finally:
            query(shorty.db, "DELETE FROM public.gate")
        assert held.wait(timeout=PATIENCE_S) == 0


def test_a_reader_of_events_stops_short_of_a_create_that_is_still_open(shorty):
    first = shorty.create(URL)
    with uncommitted(shorty, "create", URL):
        later = shorty.create(URL)
        seen = shorty.json_lines("events")
        assert [event["key"] for event in seen] == [first]
    rest = shorty.json_lines("events", "--after", seen[-1]["position"])
    assert [shorty.json("show", event["key"])["title"] for event in rest] == ["held", None]
    assert rest[-1]["key"] == later


def test_an_open_edit_holds_up_no_create_and_no_sign_in(shorty, server):
    key = shorty.create(URL)
    with uncommitted(shorty, "edit", key):
        assert server.post("/create", {"longURL": URL}).status == 200
        assert server.post("/api/v1/session").status == 200
    assert shorty.json("show", key)["title"] == "held"
