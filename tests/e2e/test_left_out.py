"""Runs only on a build without libpq."""


def test_a_postgresql_url_names_what_the_build_lacks(shorty):
    shorty.create()
    url = "postgresql://a:hunter2@localhost/x"
    for args in (["list", "--db", url], ["serve", "--listen", "127.0.0.1:0", "--db", url],
                 ["copy", "--to", url]):
        error = shorty.fails(2, *args)
        assert "built without libpq" in error and "hunter2" not in error
