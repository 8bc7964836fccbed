"""Seeded logs of many kinds. They hold times, sizes, hashes and tokens, but no ID to decode."""

import base64
import json
import random
import string
import time

WORDS = ("authorization configuration internationalization application/json X-Forwarded-For "
         "NullPointerException AbstractSingletonProxyFactory getElementsByTagName -Xmx4096m "
         "ConcurrentModificationError 3dsecurecheck x86_64-linux-gnu -fno-omit-frame-pointer "
         "libpython3.11-minimal ERR_CONNECTION_REFUSED Base64UrlEncoder2 orders users").split()


class Values:
    """Each attribute that is called gives a new value of its kind."""

    def __init__(self, seed, now):
        self.chance = random.Random(seed)
        self.now_ns = int(now) * 10**9

    def number(self, below):
        return self.chance.randrange(below)

    def word(self):
        return self.chance.choice(WORDS)

    def hex(self, digits):
        return f"{self.chance.getrandbits(digits * 4):0{digits}x}"

    def token(self, length, letters=string.ascii_letters + string.digits):
        return "".join(self.chance.choices(letters, k=length))

    def base64(self, size, encode=base64.b64encode):
        return encode(self.chance.randbytes(size)).decode()

    def ns(self):
        """Of the last three years."""
        return self.now_ns - self.number(10**17)

    def date(self, form="%Y-%m-%dT%H:%M:%SZ"):
        return time.strftime(form, time.gmtime(self.ns() // 10**9))

    def ip(self):
        return ".".join(str(self.number(256)) for _ in range(4))


KINDS = {
    "access": lambda v: (
        f'{v.ip()} - - [{v.date("%d/%b/%Y:%H:%M:%S +0000")}] "GET /static/{v.word()}.{v.hex(20)}.js'
        f'?_={v.ns() // 10**6} HTTP/1.1" 200 {v.number(10**6)} "https://example.com/{v.word()}" '
        f'"Mozilla/5.0 (X11; Linux x86_64) Chrome/126.0.6478.{v.number(200)}" {v.hex(32)}'),
    "logfmt": lambda v: (
        f"ts={v.ns()} level=info caller={v.word()}.go:{v.number(900)} port={v.number(65536)} "
        f"duration={v.chance.random() * 100}ms ratio={v.chance.random():.18f} "
        f"bytes={v.number(2**60)} commit={v.hex(40)} etag={v.hex(24)} start={v.ns()}"),
    "json": lambda v: json.dumps({
        "time": v.date(), "timeUnixNano": str(v.ns()), "msg": v.word(),
        "dd": {"trace_id": v.number(2**63), "span_id": str(v.number(2**63))},
        "http": {"traceId": v.hex(32), "spanId": v.hex(16), "latency": v.chance.random(),
                 "times": [v.ns() // 1000, v.ns()], "sha256": v.hex(64)}}),
    "sshd": lambda v: (
        f"{v.date('%b %d %H:%M:%S')} host sshd[{v.number(10**5)}]: Accepted publickey for dana "
        f"from {v.ip()} port {v.number(65536)} ssh2: ED25519 SHA256:{v.base64(32).rstrip('=')}"),
    "kernel": lambda v: (
        f"[{v.number(10**6)}.{v.number(10**6):06}] {v.word()}[{v.number(10**5)}]: segfault at "
        f"{v.hex(12)} ip 0000{v.hex(12)} sp 0x{v.hex(11)} max_cycles: 0x{v.hex(11)} {2**63 - 1}"),
    "java": lambda v: (
        f"{v.date('%Y%m%d%H%M%S')}{v.number(1000):03} WARN [pool-{v.number(9)}-thread-2] "
        f"com.example.{v.word()}$$Lambda$1/0x0000000{v.hex(9)}@{v.hex(8)} took {v.number(10**12)} "
        f"ns; JSESSIONID={v.hex(32).upper()}"),
    "postgresql": lambda v: (
        f"{v.date('%Y-%m-%d %H:%M:%S.123 UTC')} [{v.number(10**5)}] LOG: restored log file "
        f'"00000001{v.number(999):08X}{v.number(256):08X}" lsn=0/{v.hex(7).upper()}, '
        f"queryid={v.number(2**64) - 2**63}"),
    "kubernetes": lambda v: (
        f"I1225 17:05:28.{v.number(10**6):06} pod/web-{v.hex(10)}-{v.token(5, 'bcdfg2456')} "
        f"containerd://{v.hex(64)} image sha256:{v.hex(64)} {v.hex(12)} i-0{v.hex(16)} "
        f"backoff 0h{v.number(60)}m{v.number(60)}.{v.number(10**6)}s"),
    "packages": lambda v: (
        f'    "integrity": "sha512-{v.base64(64)}", "shasum": "sha1-{v.base64(20)}" '
        f"/nix/store/{v.token(32, string.ascii_lowercase + string.digits)}-{v.word()}"),
    "tokens": lambda v: (
        f"Bearer eyJhbGciOiJIUzI1NiJ9.{v.base64(60, base64.urlsafe_b64encode)}."
        f"{v.base64(32, base64.urlsafe_b64encode).rstrip('=')} cus_{v.token(14)} "
        f"ch_{v.token(24)} x-amz-request-id={v.token(16).upper()} watch?v={v.token(11)}"),
    "metrics": lambda v: (
        f"cpu,host=web{v.number(99)} usage={v.chance.random()},free={v.number(2**40)}i {v.ns()}"),
    "windows": lambda v: (
        f"{v.ns() // 100 + 116444736 * 10**9},{v.ns() // 100 + 621355968 * 10**9},"
        f"S-1-5-21-{v.number(2**32)}-{v.number(2**32)}-{v.number(2**32)}-1001,{v.word()}"),
    "mail": lambda v: (
        f"postfix/smtp[{v.number(10**5)}]: {v.hex(11).upper()}: to=<{v.word()}@example.com>, "
        f"delay=0.{v.number(99)}, status=sent (250 OK {v.ns() // 10**9} {v.token(22)}.5 - gsmtp)"),
}


def ordinary_log(kind, lines, now):
    """`now` is in Unix seconds."""
    values = Values(1, now)
    return "".join(KINDS[kind](values) + "\n" for _ in range(lines))
