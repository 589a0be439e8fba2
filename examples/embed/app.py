"""Stands in for your app: it serves index.html, and signs a short-lived JWT for the tenant who is signed in."""

import argparse
import base64
import hmac
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

LIFE_SECONDS = 600


def encoded(data: bytes) -> bytes:
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def token_for(claims: dict[str, object], secret: bytes) -> str:
    parts = ({"alg": "HS256", "typ": "JWT"}, {**claims, "exp": int(time.time()) + LIFE_SECONDS})
    signed = b".".join(encoded(json.dumps(part).encode()) for part in parts)
    return (signed + b"." + encoded(hmac.digest(secret, signed, "sha256"))).decode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("martlet", help="the address of `martlet serve`")
    parser.add_argument("--secret", type=Path, required=True, help="the file that it has as --jwt-secret")
    parser.add_argument("--tenant", required=True, help="your app takes this and the role from its own session")
    parser.add_argument("--role", required=True)
    parser.add_argument("--port", type=int, default=3000)
    given = parser.parse_args()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            claims = {"sub": f"someone-at-{given.tenant}", "tenant": given.tenant, "role": given.role}
            session = {"martlet": given.martlet, "token": token_for(claims, given.secret.read_bytes().strip())}
            is_session = self.path == "/session"
            self.send_response(200)
            self.send_header("Content-Type", "application/json" if is_session else "text/html")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(
                json.dumps(session).encode() if is_session else Path(__file__).with_name("index.html").read_bytes()
            )

    with ThreadingHTTPServer(("127.0.0.1", given.port), Handler) as server:
        print(f"http://localhost:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
