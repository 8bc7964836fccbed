"""Usage, settings and output."""

import json
import re
import subprocess

import pytest

URL = "https://example.com/"


def write_config(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def base_of(shorty, *args, **options):
    return shorty.ok("create", URL, *args, **options).rsplit("/", 1)[0]


def test_a_flag_beats_the_environment_beats_the_file_beats_the_server(shorty):
    assert base_of(shorty) == "http://localhost:8080"
    server = shorty.serve()
    assert base_of(shorty) == server.url
    write_config(shorty.home / ".config/shorty/config.toml", 'base-url = "https://file.example/s/"')
    assert base_of(shorty) == "https://file.example/s"
    assert base_of(shorty, env={"SHORTY_BASE_URL": ""}) == "https://file.example/s"
    env = {"SHORTY_BASE_URL": "https://env.example"}
    assert base_of(shorty, env=env) == "https://env.example"
    assert base_of(shorty, "--base-url", "https://flag.example", env=env) == "https://flag.example"


def test_xdg_folders_and_paths_in_a_file(shorty, tmp_path):
    shorty.create(env={"XDG_DATA_HOME": str(tmp_path / "data")})
    assert (tmp_path / "data/shorty/shorty.db").exists()
    file = write_config(tmp_path / "config/shorty/config.toml",
                        'db = "here.db"\nallow-scheme = ["slack", "zoommtg"]\njson = true\n'
                        'machine = 7\nepoch = 2020-01-01\nlisten = "127.0.0.1:0"')
    link = shorty.ok("create", "slack://open", env={"XDG_CONFIG_HOME": str(tmp_path / "config")})
    assert int(json.loads(link)["id"]) >> 12 & 31 == 7
    assert shorty.lines("--config", file, "list") == [link]
    assert (file.parent / "here.db").exists()
    assert not shorty.db.exists()


@pytest.mark.parametrize("text, cause", [
    ('base_url = "x"', "unknown key 'base_url'"),
    ("[serve]\nthreads = 1", "flat"),
    ("db = ", "line 1"),
    ('db = ["a", "b"]', "one value"),
    ("machine = 32", "'machine' in"),
    ('db = "a.db"\nserver = "http://localhost:1"', "both"),
    ('allow-scheme = "javascript"', "never"),
    ('base-url = "sho.example"', "https://sho.example"),
])
def test_a_bad_settings_file_is_named(shorty, text, cause):
    file = write_config(shorty.home / "bad.toml", text)
    assert cause in shorty.fails(2, "--config", file, "list")


def test_the_users_file_is_laid_over_the_systems(shorty, tmp_path):
    system = write_config(tmp_path / "etc/config.toml",
                          'db = "system.db"\nbase-url = "https://system.example"')
    env = {"SHORTY_SYSTEM_CONFIG": str(system)}
    assert base_of(shorty, env=env) == "https://system.example"
    write_config(shorty.home / ".config/shorty/config.toml", 'base-url = "https://user.example"')
    assert base_of(shorty, env=env) == "https://user.example"
    assert len(shorty.lines("--json", "list", "--db", system.parent / "system.db")) == 2
    assert not shorty.db.exists()


def test_a_bad_value_stops_only_the_commands_that_use_it(shorty):
    for name in ["THREADS", "AUTH", "CDN_TTL", "TRUSTED_PROXY", "TLS_CERT", "COUNTER"]:
        env = {f"SHORTY_{name}": "nonsense"}
        shorty.create(env=env)
        shorty.fails(2, "serve", "--listen", "127.0.0.1:0", env=env)
    shorty.ok("decode-id", "1050118621198921728", env={"SHORTY_MACHINE": "99"})


def test_every_default_in_the_help_is_a_value_that_its_setting_takes(shorty):
    page = shorty.ok("--help") + shorty.ok("serve", "--help")
    defaults = dict(re.findall(r"^  (--[a-z-]+) (?:(?!^  -).)*? \((\S+)\)$", page, re.M | re.S))
    assert {"--rate-limit": "6000", "--auth": "auto", "--log-level": "info",
            "--listen": "127.0.0.1:8080", "--cdn-ttl": "0s"}.items() <= defaults.items()
    del defaults["--listen"]
    server = shorty.serve(*(word for pair in defaults.items() for word in pair))
    assert server.get("/healthz").status == 200


@pytest.mark.parametrize("args, code", [
    (["list"], 0), (["export"], 0), (["user", "list"], 0), (["token", "list"], 0),
    (["resolve", "a"], 1), (["show", "a"], 1), (["stats", "a"], 1), (["qr", "a"], 1),
])
def test_reading_a_database_that_is_not_there_says_so(shorty, args, code):
    result = shorty.run(*args, "--db", "mistyped.db")
    assert "warning: there is no database at 'mistyped.db'; check --db\n" in result.stderr
    assert not (shorty.home / "mistyped.db").exists()
    by_default = shorty.run(*args)
    assert (result.returncode, result.stdout) == (code, by_default.stdout)
    assert "warning" not in by_default.stderr


def test_no_warning_comes_where_no_database_is_missed(shorty):
    for args in (["gen-id", "--scheme", "uuid4"], ["check"], ["backup", "b.db"],
                 ["create", URL], ["list"]):
        assert "warning" not in shorty.run(*args, "--db", "new.db").stderr


def test_a_server_that_wants_a_token_names_the_flag(shorty, server):
    assert "--token" in shorty.fails(6, "--server", server.url, "user", "list")
    shorty.token("dana")
    assert "--token" in shorty.fails(6, "--server", server.url, "list")
    assert "--token" not in shorty.fails(6, "--server", server.url, "list", "--token", "wrong")


def test_the_stronger_of_server_and_db_wins(shorty, server):
    key = shorty.create()
    assert shorty.ok("list", "--db", "other.db", env={"SHORTY_SERVER": server.url}) == ""
    assert key in shorty.ok("list", "--server", server.url, env={"SHORTY_DB": "other.db"})
    shorty.fails(2, "list", "--server", server.url, "--db", "other.db")


@pytest.mark.parametrize("args, cause", [
    ([], "give a command"),
    (["frobnicate"], "unknown command 'frobnicate'"),
    (["user"], "add, list"),
    (["list", "--bogus"], "unknown option '--bogus'"),
    (["create"], "URL is required"),
    (["show", URL, "extra"], "'extra'"),
    (["list", "--limit", "-1"], "'-1'"),
    (["list", "--limit", "1e3"], "'1e3'"),
    (["list", "--db", ""], "--db is empty"),
    (["list", "--config", "missing.toml"], "missing.toml"),
    (["list", "--log-format", "xml"], "text, json"),
    (["resolve", "a", "-"], "only argument"),
    (["serve", "--listen", "nowhere"], "127.0.0.1:8080"),
    (["serve", "--tls-cert", "a.pem"], "--tls-key"),
    (["serve", "--trusted-proxy", "10.0.0.0/33"], "10.0.0.0/33"),
    (["serve", "--cdn-ttl", "long"], "duration"),
])
def test_bad_usage_is_one_line(shorty, args, cause):
    assert cause in shorty.fails(2, *args)
    assert not shorty.db.exists()


def test_a_password_in_a_url_is_not_repeated(shorty):
    for flag, url in [("--db", "mysql://a:hunter2@localhost/x"),
                      ("--db", "host=localhost password=hunter2"),
                      ("--db", "postgresql:/a:hunter2@localhost/x"),
                      ("--db", "postgresql://a:x@hunter2@localhost/x"),
                      ("--limit", "postgresql://a:hunter2@localhost/x"),
                      ("--server", "http://a:hunter2@localhost:1")]:
        assert "hunter2" not in shorty.fails(2, "list", flag, url)


def test_logs_go_to_standard_error_in_either_format(shorty):
    first = shorty.run("create", URL, "--log-format", "json", "--db", 'a"b.db')
    assert json.loads(first.stderr)["message"] == 'created the database a"b.db'
    assert shorty.run("create", URL, "--db", 'a"b.db').stderr == ""
    assert shorty.run("create", URL, "--log-level", "warn").stderr == ""


def test_a_closed_pipe_is_quiet_and_a_full_one_is_an_error(shorty):
    shorty.create()
    with shorty.start("gen-id", "-n", "1000000000", stdout=subprocess.PIPE,
                      stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    with open("/dev/full", "w") as full:
        assert "standard output" in shorty.fails(5, "list", stdout=full)
