"""A small admin panel for JunimoServer. It has no login, so serve it only on loopback: `flask --app panel run`."""

import os
from pathlib import Path

from flask import Flask

from .chat import Relay
from .host import Host
from .server import Server
from .web import create_panel


def create_app() -> Flask:
    url, key = os.environ["JUNIMO_API_URL"], os.environ.get("API_KEY")
    relay = Relay(url.replace("http", "ws", 1) + "/ws", key)
    relay.start()
    return create_panel(Server(url, key), relay, Host(Path("compose.yml"), Path("backups")))
