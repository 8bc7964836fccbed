"""Commands on many links on PostgreSQL, judged by the work they ask for."""

import re

from harness import query, wait_for
from on_postgres import *  # noqa: F401, F403
from on_postgres import node
from test_reports import count, load, visited
from test_search import add_plain_links, keys


def statements(postgres, shorty, *args, **options):
    """How many the server is asked to run for one command."""
    log = postgres.folder / "log"
    start = log.stat().st_size
    postgres.sql(f"ALTER DATABASE {shorty.db.name} SET log_statement = 'all'")
    shorty.ok(*args, **options)
    postgres.sql(f"ALTER DATABASE {shorty.db.name} RESET log_statement")
    return len(re.findall(rb"LOG: +execute", log.read_bytes()[start:]))


def test_export_and_check_take_no_statement_for_each_link(shorty, postgres):
    load(shorty, *(visited(f"ü{number}", count("2022-01-08", 3), tags=["tag"])
                   for number in range(2000)))
    for command in ["export"], ["export", "--format", "csv"], ["check"]:
        assert 0 < statements(postgres, shorty, *command) < 60, command


def test_creates_take_no_statement_for_each_link(shorty, postgres):
    shorty.create()
    urls = "".join(f"https://example.com/{number}\n" for number in range(2000))
    assert 0 < statements(postgres, shorty, "create", "-", "--tag", "tag", stdin=urls) < 4000
    assert shorty.ok("check") == "ok: 2001 links"


def test_a_dry_run_takes_no_statement_for_each_row_without_a_key(shorty, postgres):
    urls = [f"https://example.com/{number}" for number in range(2000)]
    shorty.create(urls[1500])
    (shorty.home / "urls.csv").write_text("\n".join(["url", *urls]))
    assert 0 < statements(postgres, shorty, "import", "--dry-run", "urls.csv") < 200
    summary = shorty.json("import", "--dry-run", "urls.csv")
    assert (summary["imported"], summary["unchanged"]) == (1999, 1)


def test_a_page_of_an_export_reads_only_its_own_totals(shorty):
    shorty.create()
    query(shorty.db, """
        INSERT INTO links (id, generated_key, target, created_at, target_hash, user_id,
                           redirect_status, forward_query, forward_path, disabled)
        SELECT id + n, n, target, 0, n, user_id, 302, 0, 0, 0
        FROM links, generate_series(1, 5000) n;
        INSERT INTO visit_totals (link_id, visits, bots) SELECT id, 1, 0 FROM links; ANALYZE""")
    reads = ("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables "
             "WHERE relname = 'visit_totals' AND seq_tup_read + idx_tup_fetch > 5000")
    assert len(shorty.lines("export")) == 5001
    ((rows,),) = wait_for(lambda: query(shorty.db, reads), "PostgreSQL's statistics")
    assert rows < 10_000


def test_a_search_uses_the_trigram_index(shorty):
    key = shorty.create("https://example.com/Москва")
    add_plain_links(shorty, 1100)
    assert keys(shorty, "--search", "москва") == [key]
    wait_for(lambda: query(shorty.db, "SELECT idx_tup_read FROM pg_stat_user_indexes "
                                      "WHERE indexrelname = 'links_by_text'") == [(1,)],
             "PostgreSQL's statistics")


def test_a_search_works_without_the_extension_which_can_come_later(postgres, tmp_path):
    database = postgres.new_database()
    query(database, "CREATE SCHEMA shorty AUTHORIZATION shorty; "
                    f"ALTER DATABASE {database.name} OWNER TO postgres")
    shorty = node(tmp_path / "home", database)
    key = shorty.create("https://example.com/needle")
    query(database, """
        INSERT INTO links (id, generated_key, target, created_at, target_hash, user_id,
                           redirect_status, forward_query, forward_path, disabled)
        SELECT id + n, n, 'https://plain.example/1' || n, 0, n, user_id, 302, 0, 0, 0
        FROM links, generate_series(1, 25000) n""")
    indexes = "SELECT count(*) FROM pg_indexes WHERE indexname = 'links_by_text'"
    assert (query(database, indexes), keys(shorty, "--search", "needle")) == ([(0,)], [key])
    query(database, "SELECT shorty.index_searches()")
    assert (query(database, indexes), keys(shorty, "--search", "needle")) == ([(1,)], [key])
