"""A data source on loopback, in place of the registry's own."""

import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from stylelib.datasets.registry import REGISTRY


@pytest.fixture
def server():
    """Serves `server.files`, by the end of the path. Each is bytes, or a function to answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            body = next((v for name, v in site.files.items() if self.path.endswith(name)), None)
            if callable(body):
                return body(self)
            if body is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    site = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    site.files, site.asked, site.url = {}, [], f"http://127.0.0.1:{site.server_port}"
    threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
    yield site
    site.shutdown()
    site.server_close()


@pytest.fixture
def online(monkeypatch, tmp_path, server, no_data):
    """Allow downloads into an empty cache, with no real source left. Gives an entry's setter."""

    def point(name, **changes):
        monkeypatch.setitem(REGISTRY, name, replace(REGISTRY[name], **changes))

    for name in REGISTRY:
        point(name, source=f"{server.url}/{name}")
    monkeypatch.setenv("STYLELIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("STYLELIB_OFFLINE")
    return point
