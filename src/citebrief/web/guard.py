"""Who may ask: a client on this machine, from the page's own origin or from none, that holds the token."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
BODY_BYTES = 64 * 1024
ADDRESS_BYTES = 32 * 1024
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# The map brings its own script. Its frame has no origin, so it reaches neither the token nor the API.
FRAME = "/frame.html"
FRAME_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
HEADERS = [
    (b"cache-control", b"no-store"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
]


@dataclass(frozen=True)
class Access:
    port: int
    token: str = field(default_factory=secrets.token_urlsafe)
    # Other users can read a browser's command line, so the link that opens one works only once.
    launch_path: str = field(default_factory=lambda: f"/launch/{secrets.token_urlsafe()}")

    @property
    def origin(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def link(self) -> str:
        return f"{self.origin}/?token={self.token}"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access, self.launched = app, access, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        policy = (b"content-security-policy", (FRAME_POLICY if scope["path"] == FRAME else POLICY).encode())

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS, policy]
            await send(message)

        await (self._intercept(scope) or self.app)(scope, receive, send_with_headers)

    def _intercept(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # The port may be another, at the near end of a tunnel. Only the name could be a stranger's.
        name, _, port = host.partition(":")
        if name not in (LOOPBACK, "localhost") or not (port or "80").isdigit():
            return _refusal(403, f"The Host header must name {LOOPBACK} or localhost.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "Requests from other sites are refused.")
        if len(scope["path"]) + len(scope["query_string"]) > ADDRESS_BYTES:
            return _refusal(414, f"The address is over the limit of {ADDRESS_BYTES:,} bytes.")
        if not self.launched and _same(scope["path"], self.access.launch_path):
            self.launched = True
            return RedirectResponse(self.access.link, 303)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scope["path"].startswith("/api/") and not (scheme.lower() == "bearer" and _same(token, self.access.token)):
            refusal = _refusal(401, "Send the token from the link that `citebrief serve` printed, as a Bearer token.")
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        if int(headers.get("content-length", 0)) > BODY_BYTES:
            return _refusal(413, f"The request is over the limit of {BODY_BYTES:,} bytes.")
        return None


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
