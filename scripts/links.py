#!/usr/bin/env python3
"""Lists the relative links that lead nowhere, in the Markdown files of a folder. Usage: links.py FOLDER"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token


@cache
def parse(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    counts: Counter[str] = Counter()
    for opening, heading in pairwise(parse(page)):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children or [] if part.type in {"text", "code_inline"})
            counts[re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")] += 1
    return {f"{name}-{repeat}" if repeat else name for name, count in counts.items() for repeat in range(count)}


def relative_links(tokens: Iterable[Token]) -> list[str]:
    parts = [part for token in tokens for part in token.children or [] if part.type in {"link_open", "image"}]
    links = [str(part.attrGet("href") or part.attrGet("src")) for part in parts]
    return [unquote(link) for link in links if not urlsplit(link).scheme]


def holds(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


def broken_links(pages: Iterable[Path]) -> list[str]:
    return [f"{page}: {link}" for page in pages for link in relative_links(parse(page)) if not holds(page, link)]


if __name__ == "__main__":
    found = sorted(Path(sys.argv[1]).rglob("*.md")) if len(sys.argv) == 2 else []
    if not found:
        sys.exit(__doc__)
    if broken := broken_links(found):
        sys.exit("\n".join(["error: these links lead nowhere", *broken]))
