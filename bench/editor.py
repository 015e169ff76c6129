"""Times the two processes that run while a player writes, from outside them."""

import json
import statistics
import subprocess
import time
from pathlib import Path

ROUNDS = 30


def keystroke(besmc: str, path: Path) -> float:
    text = path.read_text("utf-8")
    with subprocess.Popen([besmc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method: str, params: dict, **more: int) -> None:
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            server.stdin.flush()

        def wait_for(words: bytes) -> None:
            while True:
                headers = dict(line.lower().split(b":") for line in iter(server.stdout.readline, b"\r\n"))
                if words in server.stdout.read(int(headers[b"content-length"])):
                    return

        send("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, id=1)
        wait_for(b"capabilities")
        send("initialized", {})
        send(
            "textDocument/didOpen",
            {"textDocument": {"uri": path.as_uri(), "languageId": "besm", "version": 0, "text": text}},
        )
        wait_for(b"publishDiagnostics")
        times = []
        # A half-typed name is the usual state of a line, and the costliest: it needs a suggestion.
        for version in range(1, ROUNDS):
            typed = f"{text}\nattributes: {'Combat Mastery'[: version % 13 + 1]}"
            start = time.perf_counter()
            send(
                "textDocument/didChange",
                {
                    "textDocument": {"uri": path.as_uri(), "version": version},
                    "contentChanges": [{"text": typed}],
                },
            )
            wait_for(b"publishDiagnostics")
            times.append(time.perf_counter() - start)
        server.kill()
    return statistics.median(times)


def save(besmc: str, path: Path) -> float:
    text = path.read_text("utf-8")
    with subprocess.Popen([besmc, "build", "--watch", path], stdout=subprocess.PIPE) as watcher:
        while b"Watching" not in watcher.stdout.readline():
            pass
        times = []
        for number in range(ROUNDS):
            time.sleep(0.15)
            start = time.perf_counter()
            path.write_text(f"{text}\nnotes: save {number}", "utf-8")
            while b"Built" not in watcher.stdout.readline():
                pass
            times.append(time.perf_counter() - start)
        watcher.kill()
    return statistics.median(times)
