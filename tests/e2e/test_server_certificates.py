"""Which certificate a real handshake gets."""

import re
import signal
import ssl
import subprocess

import pytest

from harness import read_to_end, shifted_clock, wait_for


class Pair:
    """A self-signed certificate that lasts two days from `start`, and its key."""

    def __init__(self, folder, stem, *names, start="+0", rsa=False):
        self.chain, self.key = folder / f"{stem}.pem", folder / f"{stem}.key"
        kind = ["rsa:2048"] if rsa else ["ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
        subprocess.run(["openssl", "req", "-x509", "-newkey", *kind, "-nodes", "-days", "2",
                        "-subj", "/O=Test", "-out", self.chain, "-keyout", self.key, "-addext",
                        "subjectAltName=" + ",".join(f"DNS:{name}" for name in names)],
                       check=True, capture_output=True, env=shifted_clock(start))
        self.der = ssl.PEM_cert_to_DER_cert(self.chain.read_text())
        self.flags = ["--tls-cert", self.chain, "--tls-key", self.key]
        end = subprocess.check_output(["openssl", "x509", "-noout", "-enddate", "-in", self.chain])
        self.expiry = ssl.cert_time_to_seconds(end.decode().strip().removeprefix("notAfter="))


def fetch(server, name, path="/healthz", version=ssl.TLSVersion.TLSv1_3):
    """The certificate and the reply. The name is only sent; the socket is the server's own."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.maximum_version = version
    with context.wrap_socket(server.connect(), server_hostname=name) as connection:
        certificate = connection.getpeercert(binary_form=True)
        connection.sendall(
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
        reply = read_to_end(connection).decode()
    assert reply.startswith("HTTP/1.1 200")
    return certificate, reply


def served(server, name, **options):
    return fetch(server, name, **options)[0]


def expiries(server):
    samples = re.findall(r'^shorty_tls_certificate_expiry_timestamp_seconds{file="(.*)"} (\d+)$',
                         fetch(server, None, "/metrics")[1], re.M)
    return {file.rsplit("/")[-1]: int(seconds) for file, seconds in samples}


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_the_name_asked_for_picks_the_pair(shorty, tmp_path, version):
    first = Pair(tmp_path, "first", "first.example")
    wild = Pair(tmp_path, "wild", "*.brand.example", rsa=True)
    exact = Pair(tmp_path, "exact", "go.brand.example", "other.example")
    server = shorty.serve(*first.flags, *wild.flags, *exact.flags)
    for name, pair in [("first.example", first), ("a.brand.example", wild),
                       ("go.brand.example", exact), ("OTHER.example", exact),
                       ("brand.example", first), ("a.b.brand.example", first),
                       ("unknown.example", first), (None, first)]:
        assert served(server, name, version=version) == pair.der, name


def test_pairs_come_from_the_environment_and_from_a_file(shorty, tmp_path):
    a, b = Pair(tmp_path, "a", "a.example"), Pair(tmp_path, "b", "b.example")
    env = {"SHORTY_TLS_CERT": f"{a.chain}, {b.chain}", "SHORTY_TLS_KEY": f"{a.key},{b.key}"}
    assert served(shorty.serve(env=env), "b.example") == b.der
    file = tmp_path / "config.toml"
    file.write_text('tls-cert = ["a.pem", "b.pem"]\ntls-key = ["a.key", "b.key"]')
    assert served(shorty.serve("--config", file), "b.example") == b.der


def test_a_single_path_may_have_a_comma(shorty, tmp_path):
    pair = Pair(tmp_path, 'acme, "inc"', "a.example")
    server = shorty.serve(env={"SHORTY_TLS_CERT": str(pair.chain), "SHORTY_TLS_KEY": str(pair.key)})
    assert served(server, "a.example") == pair.der
    assert expiries(server) == {r'acme, \"inc\".pem': pair.expiry}


def test_pairs_that_do_not_match_are_named(shorty, tmp_path):
    a, b = Pair(tmp_path, "a", "a.example"), Pair(tmp_path, "b", "b.example")
    assert "given: 2, keys: 1" in shorty.fails(2, "serve", *a.flags, "--tls-cert", b.chain)
    assert "a.key" in shorty.fails(2, "serve", *a.flags, "--tls-cert", b.chain, "--tls-key", a.key)


@pytest.mark.parametrize("start, fault", [("-3d", "expired at"), ("+1d", "is not valid until")])
def test_sighup_keeps_a_valid_certificate_over_one_out_of_date(shorty, tmp_path, start, fault):
    old = Pair(tmp_path, "a", "a.example")
    server = shorty.serve(*old.flags)
    Pair(tmp_path, "a", "a.example", start=start)
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: re.search("keeping|reloaded", server.log()), "the reload")
    assert served(server, "a.example") == old.der
    assert expiries(server) == {"a.pem": old.expiry}
    assert server.stop() == 0
    assert fault in server.log() and "reloaded" not in server.log()


def test_each_pair_is_renewed_on_its_own(shorty, tmp_path):
    a, b = Pair(tmp_path, "a", "a.example"), Pair(tmp_path, "b", "b.example", start="-3d")
    server = shorty.serve(*a.flags, *b.flags)
    assert "b.pem' expired at" in server.log()
    assert expiries(server) == {"a.pem": a.expiry, "b.pem": b.expiry}
    a.key.write_text("broken")
    b = Pair(tmp_path, "b", "b.example")
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: served(server, "b.example") == b.der, "the new certificate")
    assert served(server, "a.example") == a.der
    assert expiries(server) == {"a.pem": a.expiry, "b.pem": b.expiry}
