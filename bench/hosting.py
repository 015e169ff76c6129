"""A static host on 127.0.0.1 whose connection can be slow or break. The site's tests use this too."""

import gzip
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

# A stock nginx knows these, and neither .mjs nor .ttf. Before version 1.21 it had no type for .wasm either.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "application/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
CHUNK = 16_384
# An answer ends halfway, falls silent halfway, never starts, or is a network's own sign-in page.
Mishap = Literal["cut", "stall", "drop", "portal"]


class Host:
    """Serves a folder under a sub-path, as GitHub Pages does."""

    def __init__(self, site: Path) -> None:
        self.site = site
        self.url = ""
        self.types = dict(TYPES)
        self.gzips = False
        self.resumes = True
        self.bytes_a_second: float | None = None
        self.mishaps: dict[str, Iterator[Mishap]] = {}  # by a part of a file's name: one for each request
        self.asked: list[tuple[str, int]] = []  # each file's name, and the byte to start from
        self.sent = 0
        self.closed = threading.Event()
        self._line = threading.Lock()

    def mishap_for(self, name: str) -> Mishap | None:
        return next((next(coming, None) for part, coming in self.mishaps.items() if part in name), None)

    def carry(self, count: int) -> None:
        """Take the time that some bytes need on a line that all downloads share."""
        with self._line:
            if self.bytes_a_second:
                time.sleep(count / self.bytes_a_second)
            self.sent += count


@lru_cache(maxsize=64)
def gzipped(data: bytes) -> bytes:
    return gzip.compress(data, 6)


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, host: Host, *arguments: object) -> None:
        self.host = host
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def do_GET(self) -> None:
        host = self.host
        name = urlsplit(self.path).path.removeprefix(f"/{host.site.name}/") or "index.html"
        path = (host.site / name).resolve()
        if not (path.is_relative_to(host.site.resolve()) and path.is_file()):
            return self.send_error(404)
        resumed = host.resumes and re.fullmatch(r"bytes=(\d+)-", self.headers["Range"] or "")
        start = int(resumed[1]) if resumed else 0
        host.asked.append((name, start))
        if (mishap := host.mishap_for(name)) == "drop":
            return None
        data = path.read_bytes()
        headers = {"Content-Type": host.types.get(path.suffix, "application/octet-stream")}
        if mishap == "portal":
            data, resumed, headers = b"<h1>Sign in</h1>", None, {"Content-Type": "text/html"}
        elif resumed:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
            data = data[start:]
        elif host.gzips:
            data, headers["Content-Encoding"] = gzipped(data), "gzip"
        self.send_response(206 if resumed else 200)
        for header in {**headers, "Content-Length": str(len(data)), "Cache-Control": "max-age=600"}.items():
            self.send_header(*header)
        self.end_headers()
        return self._send(data[: len(data) // 2] if mishap in ("cut", "stall") else data, mishap == "stall")

    def _send(self, data: bytes, then_stalls: bool) -> None:
        for at in range(0, len(data), CHUNK):
            self.host.carry(len(chunk := data[at : at + CHUNK]))
            self.wfile.write(chunk)
        if then_stalls:
            self.host.closed.wait()

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    # The service worker asks for every file at once.
    request_queue_size = 64


@contextmanager
def hosted(site: Path) -> Iterator[Host]:
    host = Host(site)
    with _Server(("127.0.0.1", 0), partial(_Handler, host)) as server:
        host.url = f"http://127.0.0.1:{server.server_port}/{site.name}/"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield host
        finally:
            host.closed.set()
            server.shutdown()
