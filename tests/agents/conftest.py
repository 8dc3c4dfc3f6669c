import json
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from housewright.base.network import pause
from PIL import Image


@pytest.fixture(autouse=True)
def dead_address(monkeypatch):
    """A port where nothing listens. It is the proxy too, so no mistake can reach a vendor."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", url)
        yield url


@pytest.fixture(autouse=True)
def waits():
    """The waits before retries, which are noted and not sat through."""
    noted = []
    token = pause.set(noted.append)
    yield noted
    pause.reset(token)


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (8, 6), "red").save(tmp_path / "front.png")
    return str(tmp_path / "front.png")


@pytest.fixture
def endpoint(serve):
    """A server that gives (status, body[, headers]) in turn, and keeps what it `got`."""

    def start(*answers):
        got = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, body, *headers = answers[min(len(got), len(answers) - 1)]
                got.append(SimpleNamespace(path=self.path, headers=self.headers, body=sent))
                self.send_response(status)
                for name, value in dict(*headers).items():
                    self.send_header(name, value)
                self.end_headers()
                text = body if isinstance(body, str | bytes) else json.dumps(body)
                self.wfile.write(text if isinstance(text, bytes) else text.encode())

            def log_message(self, *_):
                pass

        server = serve(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        return SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", got=got)

    return start
