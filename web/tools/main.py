"""`python3 run.py web`: builds the site, then serves it or copies it to a folder."""

import argparse
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar

import stage

WEB = Path(__file__).resolve().parent.parent
DIST = WEB / "dist"
OLDEST_NODE = (20, 19)
# The browser keeps characters by address, so the port stays the same from run to run.
PORT = 8437


class Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, which may call a script plain text.
    extensions_map: ClassVar = {
        ".js": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_message(self, *_: object) -> None:
        pass


def npm(*arguments: str) -> None:
    if status := subprocess.call([shutil.which("npm"), "--loglevel=error", *arguments], cwd=WEB):
        sys.exit(status)


def require_node() -> None:
    node = shutil.which("node") if shutil.which("npm") else None
    found = subprocess.check_output([node, "--version"], text=True).strip() if node else "v0.0"
    if tuple(map(int, found[1:].split(".")[:2])) < OLDEST_NODE:
        has = f"this is {found}" if node else "none was found"
        sys.exit(f"Building the site needs Node 20.19 or later, with npm: {has}. Nothing else in besmc does.")


def prepare() -> None:
    require_node()
    wanted = (WEB / "package.json").read_bytes() + (WEB / "package-lock.json").read_bytes()
    receipt = WEB / "node_modules/.installed"
    if not receipt.exists() or receipt.read_bytes() != wanted:
        npm("ci", "--no-audit", "--no-fund", "--ignore-scripts")
        receipt.write_bytes(wanted)
    stage.write(WEB / "generated")


def serve(port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=DIST))
    except OSError as error:
        sys.exit(f"cannot serve on port {port}: {error.strerror}. Name another with --port")
    print(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl+C stops this.", flush=True)
    server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py web", description="Build the site. Needs Node 20.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the site here, and do not serve it")
    parser.add_argument("--port", type=int, default=PORT, help=f"serve on this port, not {PORT}")
    parser.add_argument(
        "--check", action="store_true", help="run tsc, ESLint and Prettier, and build nothing"
    )
    options = parser.parse_args()
    out = options.out
    if (
        out
        and out.exists()
        and not (out / "besmc-notices.txt").exists()
        and (out.is_file() or any(out.iterdir()))
    ):
        sys.exit(f"{out} holds something other than this site, and is left as it is: name an empty folder")
    prepare()
    if options.check:
        return npm("run", "check")
    npm("run", "build")
    if out is None:
        return serve(options.port)
    shutil.copytree(DIST, out, dirs_exist_ok=True)
    return print(f"Wrote the site to {out}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
