import os
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Literal

from ._errors import JunimoError

OVERRIDE = "FAKE_JUNIMO_BINARIES"


def find_binary(name: Literal["fakectl", "smoke"]) -> Path:
    """The program that came with this package, or the one in the folder `$FAKE_JUNIMO_BINARIES`. PATH plays no part."""
    folder = os.environ.get(OVERRIDE)
    places = [Path(folder, name).absolute()] if folder else _installed_places(name)
    for place in places:
        if place.is_file():
            return place
    raise JunimoError(
        f"{name} is not in {' or '.join(str(place.parent) for place in places)}: "
        f"install the wheel again, or set {OVERRIDE} to a folder that holds it"
    )


@cache
def _installed_places(name: str) -> list[Path]:
    site = Path(__file__).parent.parent
    recorded = [
        (site / file).resolve()
        for package in distributions(name="fake-junimo", path=[str(site)])
        for file in package.files or []
        if file.name == name
    ]
    # `pip install --target` moves the programs here after it has recorded their places.
    return [site / "bin" / name, *recorded]
