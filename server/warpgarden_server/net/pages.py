"""What a server answers over plain HTTP: its health, its metrics, and a page for whoever opens it in a browser."""

from html import escape
from http import HTTPStatus

from websockets.http11 import Request, Response

import warpgarden_assets
from warpgarden_shared.text import counted

from ..ip_addresses import is_among
from ..server import Server
from .health import health_of
from .websocket import WebSocket

_WELCOME = warpgarden_assets.read("welcome.html")


def page_for(server: Server, websocket: WebSocket, request: Request) -> Response | None:
    """None if the request is for a WebSocket."""
    network, headers = server.config.network, request.headers
    page = request.path.partition("?")[0].rpartition("/")[2]  # a proxy may leave its own path in front
    if page == "healthz":
        is_good, words = health_of(server)
        return websocket.respond(HTTPStatus.OK if is_good else HTTPStatus.SERVICE_UNAVAILABLE, f"{words}\n")
    if page == "metrics":
        # A proxy that is not listed would lend its own address to everyone.
        if is_among(websocket.address, network.metrics) and (
            "X-Forwarded-For" not in headers or is_among(websocket.peer, network.proxies)
        ):
            return websocket.respond(HTTPStatus.OK, server.metrics.page())
        return websocket.respond(HTTPStatus.FORBIDDEN, "Only the addresses in network.metrics may read this.\n")
    if "Upgrade" in headers:
        return None
    here = counted(len(server.roster), "player")
    html = _WELCOME.replace("{players}", here).replace("{name}", escape(server.config.name))
    response = websocket.respond(HTTPStatus.OK, html)
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "text/html; charset=utf-8"
    return response
