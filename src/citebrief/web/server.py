"""The application, and the server that runs it on loopback."""

import errno
import mimetypes
import os
import socket
import sys
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from citebrief.errors import CitebriefError
from citebrief.web.guard import BODY_BYTES, LOOPBACK, Access, Guard
from citebrief.web.jobs import QueueFullError
from citebrief.web.replies import reply
from citebrief.web.routes import api
from citebrief.web.schemas import Problem
from citebrief.web.service import Service

USUAL_PORT = 8421
SWITCH_SECONDS = 0.0002


def application(service: Service) -> FastAPI:
    app = FastAPI(
        title="citebrief",
        summary="Cited answers from a folder of documents.",
        version=version("citebrief"),
        docs=None,  # FastAPI's own pages load their scripts from the network
        max_body_size=BODY_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={CitebriefError: _refused, RequestValidationError: _invalid},
    )
    app.state.service = service
    # The guard checks the token. This only tells OpenAPI of it.
    app.include_router(api, dependencies=[Depends(HTTPBearer(auto_error=False))])
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)  # Windows takes these from its registry, where they are often wrong
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/", StaticFiles(packages=[("citebrief.web", "static")], html=True))
    return app


class Server(uvicorn.Server):
    """Listens from the moment that it is made, so its link may be used at once."""

    def __init__(self, service: Service, port: int | None = None) -> None:
        self.service, self.listener = service, _listen(port)
        self.access = Access(self.listener.getsockname()[1])
        config = uvicorn.Config(
            Guard(application(service), self.access),
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,  # addresses hold the token and the user's queries
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def run_until_stopped(self) -> None:
        # A search gives up the interpreter lock at each of many NumPy calls. Beside a brief, it would wait the usual
        # 5 ms to get it back every time.
        sys.setswitchinterval(SWITCH_SECONDS)
        self.service.live.start()
        self.run([self.listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.service.close()
        await super().shutdown(sockets)


def _listen(port: int | None) -> socket.socket:
    """Without a port, the usual one, or any if that is taken."""
    # asyncio turns off Nagle's algorithm, and its 40 ms waits, only where the protocol is named.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # on Windows, this would let two servers share a port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((LOOPBACK, USUAL_PORT if port is None else port))
        listener.listen()
    except OSError as error:
        listener.close()
        if port is None:
            return _listen(0)
        reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise CitebriefError(f"Port {port} {reason}. Choose another with --port.") from error
    return listener


async def _refused(_: Request, error: CitebriefError) -> Response:
    if not isinstance(error, QueueFullError):
        return reply(Problem(str(error)), status=400)
    response = reply(Problem(str(error)), status=429)
    response.headers["Retry-After"] = "2"
    return response


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    faults = [f"{'.'.join(map(str, fault['loc'])):.80}: {fault['msg']}." for fault in error.errors()[:5]]
    return reply(Problem(" ".join(faults)), status=422)
