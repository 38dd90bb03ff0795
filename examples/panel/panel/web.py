"""The page, and the routes of its actions. They take JSON, which another site's form cannot send."""

from typing import Any

from flask import Flask, render_template, request

from .chat import Relay
from .errors import Refused, Unreachable
from .host import Host
from .server import Server

SLOW_TPS = 30


def create_panel(server: Server, relay: Relay | None = None, host: Host | None = None) -> Flask:
    app = Flask(__name__)
    app.register_error_handler(Refused, lambda error: ({"error": str(error)}, 409))
    app.register_error_handler(Unreachable, lambda error: ({"error": str(error)}, 502))
    _add_status(app, server)
    _add_admin(app, server)
    if relay:
        _add_chat(app, relay)
    if host:
        _add_host(app, host)
    return app


def _add_status(app: Flask, server: Server) -> None:
    @app.get("/")
    def status() -> str:
        try:
            farm, players, health, stats = (
                server.call("GET", path) for path in ["/status", "/players", "/health", "/stats"]
            )
        except (Refused, Unreachable) as error:
            return render_template("status.html", problem=error)
        # /status goes on saying that a frozen game is ready.
        if health["isFrozen"]:
            problem = "The game is frozen."
        elif not farm["isReady"]:
            problem = "The farm is not ready."
        elif stats["tps"] < SLOW_TPS:
            problem = f"The game is slow: {stats['tps']:.0f} ticks a second."
        else:
            problem = None
        return render_template("status.html", problem=problem, farm=farm, players=players["players"])


def _add_admin(app: Flask, server: Server) -> None:
    @app.post("/admins")
    def make_admin() -> Any:
        return server.call("POST", "/roles/admin", playerId=request.get_json()["id"])

    @app.post("/time")
    def set_time() -> Any:
        return server.call("POST", "/time", value=request.get_json()["time"])

    @app.delete("/farmhands/<name>")
    def delete_farmhand(name: str) -> Any:
        return server.call("DELETE", "/farmhands", name=name)


def _add_chat(app: Flask, relay: Relay) -> None:
    @app.get("/chat")
    def read_chat() -> Any:
        return relay.lines(request.args.get("after", 0, int))

    @app.post("/chat")
    def write_chat() -> Any:
        relay.send(request.get_json()["author"], request.get_json()["text"])
        return {}


def _add_host(app: Flask, host: Host) -> None:
    @app.get("/saves")
    def list_saves() -> Any:
        return {"saves": host.saves(), "backups": host.list_backups()}

    @app.post("/backups")
    def back_up() -> Any:
        return {"backup": host.back_up(request.get_json()["save"])}

    @app.post("/restore")
    def restore() -> Any:
        host.restore(request.get_json()["backup"])
        return {}

    @app.post("/restart")
    def restart() -> Any:
        request.get_json()
        host.restart()
        return {}
