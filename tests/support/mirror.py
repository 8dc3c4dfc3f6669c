"""A download host on loopback: plain files with ranges, and the pages of a Google Drive folder."""

import hashlib
import io
import re
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from housewright.taskpack.frame.dhpack import write_pack
from housewright.taskpack.frame.task import Task
from validators import SOUND, compiled

PACK = "dreamhouse_tasks_1200.dhpack"
PARTS = [f"{PACK}.part-0{n}" for n in range(3)]
SCANNED = 10_000  # bytes; Drive warns of a larger file first

# The markup is that which gdown 7.0 parses.
ENTRY = '<div class="flip-entry"><a href="https://drive.google.com/{}" target="_blank"><div class="flip-entry-list-icon"><img src="icon" alt=""/></div><div class="flip-entry-title">{}</div></a></div>'
WARNING = '<html><form id="download-form" action="/download" method="get"><input type="submit" id="uc-download-link" value="Download anyway"/><input type="hidden" name="id" value="{}"><input type="hidden" name="confirm" value="t"><input type="hidden" name="uuid" value="u-1"></form></html>'
QUOTA = '<html><p class="uc-error-subcaption">Too many users have viewed or downloaded this file recently.</p></html>'


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def sums(files):
    return "".join(f"{sha256(content)}  {name}\n" for name, content in files.items()).encode()


def artifacts(folder):
    """The official folder's files in small, by name; and the joined pack."""
    task = Task(id="BN_01_0003", style="Barn", description="A barn.", constraints={})
    noise = b"\x89PNG\r\n\x1a\n" + hashlib.shake_128(b"").digest(900_000)
    write_pack(folder / "whole.dhpack", [(task, {"front": noise})], {})
    pack = (folder / "whole.dhpack").read_bytes()
    size = len(pack) // 3 + 1
    files = {part: pack[n * size : (n + 1) * size] for n, part in enumerate(PARTS)}
    files["validation.pyc"] = compiled(folder, SOUND).read_bytes()
    return files | {"SHA256SUMS.txt": sums(files)}, pack


def for_python(minor, pyc):
    return (2900 + 50 * minor + 5).to_bytes(2, "little") + pyc[2:]


def tar_xz(*entries):
    """Each is a name, and bytes for an executable file or a type and a target for a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz") as tar:
        for name, content in entries:
            member = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                member.size, member.mode = len(content), 0o755
                tar.addfile(member, io.BytesIO(content))
            else:
                member.type, member.linkname = content
                tar.addfile(member)
    return buffer.getvalue()


class Mirror(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, files=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.drive = f"{self.url}/drive/folders/top"
        self.files, self.served = dict(files), []  # each served one is a name and an offset
        self.cuts = {}  # by name: how many bytes each of the next answers brings
        self.ranges, self.over_quota = True, False
        self.released = threading.Event()  # until then, a cut answer stalls rather than ends
        self.released.set()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        mirror, address = self.server, urlsplit(self.path)
        query = {name: value for name, (value,) in parse_qs(address.query).items()}
        ids = {sha256(name.encode())[:33]: name for name in mirror.files}
        if address.path == "/embeddedfolderview":
            inner = query["id"] == "parts"
            entries = [ENTRY.format(f"file/d/{key}/view?usp=drive_web", name) for key, name in ids.items() if (name in PARTS) == inner]  # fmt: skip
            self.page("".join(entries) + ENTRY.format("drive/folders/parts", "parts") * (not inner))
        elif address.path == "/uc":
            self.answer(303, {"Location": f"/download?id={query['id']}"})
        elif address.path != "/download":
            self.file(address.path[1:])
        elif mirror.over_quota:
            self.page(QUOTA)
        elif len(mirror.files[ids[query["id"]]]) > SCANNED and query.get("uuid") != "u-1":
            self.page(WARNING.format(query["id"]))
        else:
            self.file(ids[query["id"]])

    def page(self, html):
        self.answer(200, {"Content-Type": "text/html; charset=utf-8"}, html.encode())

    def file(self, name):
        mirror = self.server
        if name not in mirror.files:
            return self.answer(404, {})
        content = mirror.files[name]
        asked = mirror.ranges and re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        mirror.served.append((name, start := int(asked[1]) if asked else 0))
        if asked and start >= len(content):
            return self.answer(416, {"Content-Range": f"bytes */{len(content)}"})
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        if asked:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        cut = mirror.cuts[name].pop(0) if mirror.cuts.get(name) else None
        self.answer(206 if asked else 200, headers, content[start:], cut)
        if cut is not None:
            mirror.released.wait(60)

    def answer(self, status, headers, body=b"", cut=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut])
