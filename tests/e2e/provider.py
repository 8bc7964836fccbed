"""An OpenID Connect provider on loopback that says whatever a test tells it to, and a browser."""

import base64
import hashlib
import hmac
import http.server
import json
import secrets
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from harness import PATIENCE_S

CLIENT, SECRET = "shorty", "a secret: 100%"


def encoded(data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Key:
    def __init__(self, folder, name):
        self.name, self.path = name, folder / f"{name}.pem"
        subprocess.run(["openssl", "genrsa", "-out", self.path, "2048"], check=True)
        modulus = subprocess.check_output(
            ["openssl", "rsa", "-in", self.path, "-noout", "-modulus"])
        self.jwk = {"kty": "RSA", "kid": name, "e": "AQAB",
                    "n": encoded(bytes.fromhex(modulus.decode().partition("=")[2]))}

    def sign(self, claims, **header):
        header = {"alg": "RS256", "kid": self.name, **header}
        text = f"{encoded(header)}.{encoded(claims)}".encode()
        if header["alg"] == "none":
            signature = b""
        elif header["alg"] == "HS256":
            signature = hmac.digest(SECRET.encode(), text, "sha256")
        else:
            signature = subprocess.check_output(
                ["openssl", "dgst", "-sha256", "-sign", self.path], input=text)
        return f"{text.decode()}.{encoded(signature)}"


class Endpoints(http.server.BaseHTTPRequestHandler):
    def answer(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()))
        provider.calls.append(self.path)
        provider.is_awake.wait(PATIENCE_S)
        status, body = 200, {"/.well-known/openid-configuration": provider.metadata,
                             "/keys": {"keys": [key.jwk for key in provider.published]},
                             "/me": provider.user_info}.get(self.path)
        if self.path == "/token":
            status, body = provider.redeem(form, self.headers["Authorization"])
        with suppress(OSError):
            text = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


class Provider(http.server.ThreadingHTTPServer):
    """Unlike a real one, it takes a code any number of times."""

    request_queue_size = 64

    def __init__(self, key, certificate=None):
        super().__init__(("127.0.0.1", 0), Endpoints)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
            self.issuer = f"https://localhost:{self.server_port}"
        self.metadata = {"issuer": self.issuer, "jwks_uri": f"{self.issuer}/keys",
                         "authorization_endpoint": f"{self.issuer}/auth?tenant=1",
                         "token_endpoint": f"{self.issuer}/token"}
        self.published, self.sign = [key], key.sign
        self.codes, self.calls, self.user_info = {}, [], None
        self.is_awake = threading.Event()
        self.is_awake.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.is_awake.set()
        self.shutdown()
        self.server_close()

    def flags(self, *allowed):
        return ["--oidc-issuer", self.issuer, "--oidc-client-id", CLIENT, "--oidc-client-secret",
                SECRET, *(f"--oidc-allow={rule}" for rule in allowed or ["anyone"])]

    def authorize(self, url, **claims):
        """The query of the callback, once someone has signed in. A claim of None is left out."""
        assert url.startswith(f"{self.issuer}/auth?tenant=1&")
        asked = dict(parse_qsl(urlsplit(url).query))
        assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
        claims = {"iss": self.issuer, "aud": CLIENT, "exp": time.time() + 300, "sub": "1",
                  "nonce": asked["nonce"], "email": "dana@example.com", "email_verified": True,
                  **claims}
        code = secrets.token_urlsafe()
        self.codes[code] = asked, {name: it for name, it in claims.items() if it is not None}
        return {"code": code, "state": asked["state"]}

    def redeem(self, form, authorization):
        basic = "Basic " + base64.b64encode(f"{CLIENT}:{quote(SECRET)}".encode()).decode()
        methods = self.metadata.get("token_endpoint_auth_methods_supported",
                                    ["client_secret_basic"])
        if not {"client_secret_basic": authorization == basic,
                "client_secret_post": form.get("client_secret") == SECRET,
                "none": form.get("client_id") == CLIENT}[methods[0]]:
            return 401, {"error": "invalid_client"}
        asked, claims = self.codes.get(form["code"], ({}, None))
        proof = encoded(hashlib.sha256(form["code_verifier"].encode()).digest())
        if proof != asked.get("code_challenge") or form["redirect_uri"] != asked["redirect_uri"]:
            return 400, {"error": "invalid_grant"}
        return 200, {"id_token": self.sign(claims), "access_token": "access"}


class Browser:
    """It keeps cookies, and follows no redirect."""

    def __init__(self, server, provider):
        self.server, self.provider, self.cookies = server, provider, {}

    def request(self, method, path, body=None, **headers):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items() if value)
        reply = self.server.request(method, path, body, {"Cookie": cookies, **headers})
        for cookie in reply.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        return reply

    def start(self, query="", **claims):
        reply = self.request("GET", "/-/oidc/login" + query)
        assert reply.status == 302, reply.text
        return self.provider.authorize(reply.location, **claims)

    def finish(self, answer):
        return self.request("GET", "/-/oidc/callback?" + urlencode(answer))

    def sign_in(self, **claims):
        return self.finish(self.start(**claims))

    def who(self):
        """The name and the role, or None."""
        status = self.request("GET", "/api/v1/session/status").json
        return (status["userId"], status["role"]) if status["signedIn"] else None

    def post(self, path, body):
        return self.request("POST", path, body, Origin=f"http://127.0.0.1:{self.server.port}")
