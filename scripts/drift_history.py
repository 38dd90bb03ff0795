"""Adds a night to history.jsonl, redraws drift.svg, and prints the night's number of discrepancies, if any is known.

Usage: drift_history.py NIGHTLY_DIR, which holds the night's summary.json and diff.json.
"""

import json
import sys
from dataclasses import asdict, dataclass
from datetime import datetime, timezone
from html import escape
from pathlib import Path

FORMAT = 1
NIGHTS_DRAWN = 90
BAR, TOP, HEIGHT = 8, 24, 120


@dataclass
class Night:
    format: int
    date: str
    build: str
    fake: bool
    failed_checks: int
    discrepancies: int | None
    """None if the target could not be compared."""


def read_history(path: Path) -> list[Night]:
    nights: list[Night] = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines() if path.exists() else [], 1):
        if not line.strip():
            continue
        try:
            nights.append(Night(**json.loads(line)))
        except (ValueError, TypeError) as error:
            sys.exit(f"{path}: line {number}: {error}")
        if nights[-1].format != FORMAT:
            sys.exit(f"{path}: line {number}: format {nights[-1].format} is not known; this reads format {FORMAT}")
    return nights


def plot(nights: list[Night]) -> str:
    most = max(night.discrepancies or 0 for night in nights)
    bars: list[str] = []
    for index, night in enumerate(nights):
        height = 3 + HEIGHT * (night.discrepancies or 0) // max(most, 1)
        colour = {None: "#999", 0: "#2f7030"}.get(night.discrepancies, "#b3261e")
        count = "not compared" if night.discrepancies is None else f"{night.discrepancies} discrepancies"
        title = escape(f"{night.date}, {night.build}{' (a fake)' if night.fake else ''}: {count}")
        bars.append(
            f'<rect x="{index * BAR}" y="{TOP + HEIGHT + 3 - height}" width="{BAR - 2}" height="{height}"'
            f' fill="{colour}"><title>{title}</title></rect>'
        )
    caption = escape(f"Discrepancies each night, {nights[0].date} to {nights[-1].date}. Most: {most}. Grey: not compared.")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{NIGHTS_DRAWN * BAR}" height="{TOP + HEIGHT + 6}"'
        f' style="background: white; font: 13px sans-serif"><text y="14">{caption}</text>{"".join(bars)}</svg>\n'
    )


def main(folder: Path) -> None:
    summary, diff = (json.loads((folder / name).read_text() or "{}") for name in ("summary.json", "diff.json"))
    targets = summary.get("targets", [])
    builds = sorted({target["build_id"] for target in targets if target["build_id"]} - {"unknown"})
    compared = bool(diff.get("targets")) and not any(target["obstacle"] for target in diff["targets"])
    tonight = Night(
        format=FORMAT,
        date=datetime.now(timezone.utc).date().isoformat(),
        build=", ".join(builds),
        fake=any(target["fake"] for target in targets),
        failed_checks=sum(check["status"] == "fail" for target in targets for check in target["checks"]),
        discrepancies=len(diff["discrepancies"]) if compared else None,
    )
    history = folder / "history.jsonl"
    nights = [*read_history(history), tonight]
    # Written aside, so that a full disk or a killed job cannot leave half a line.
    aside = history.with_suffix(".new")
    aside.write_text("".join(json.dumps(asdict(night)) + "\n" for night in nights))
    aside.replace(history)
    (folder / "drift.svg").write_text(plot(nights[-NIGHTS_DRAWN:]))
    print(tonight.discrepancies if compared else "")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
