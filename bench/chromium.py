"""Builds and serves the site, and opens it in the Chromium on PATH. The browser's tests use this too."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hosting import hosted
from playwright.sync_api import Browser, sync_playwright

BUILDER = Path(__file__).parent.parent / "web/tools/main.py"
CHROMIUM = shutil.which("chromium")
# This name leads to 127.0.0.1, but a page under it is no secure context, like one on a home network.
INSECURE_HOST = "besmc.test"


def build(site: Path) -> None:
    subprocess.run([sys.executable, BUILDER, "--out", site], check=True)


@contextmanager
def served(site: Path) -> Iterator[str]:
    """Give the site's address, on a host that knows the type of WebAssembly, as GitHub Pages does."""
    with hosted(site) as host:
        host.types[".wasm"] = "application/wasm"
        yield host.url


@contextmanager
def launched() -> Iterator[Browser]:
    options = {"executable_path": CHROMIUM, "args": [f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1"]}
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser
