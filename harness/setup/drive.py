"""The files of a public Google Drive folder, by the pages that gdown reads too.

gdown itself is not used: the extension would need its wheels, and it cannot be pointed at a mirror.
"""

import re
from functools import partial
from html import unescape
from urllib.parse import urlencode, urljoin

import requests

from .transfer import DownloadError, Request, at, get, read_page, text_of

DEEPEST = 3  # levels of folders
FOLDER = re.compile(r"/drive/(?:u/\d+/)?folders/([\w-]+)")
_FILE = re.compile(r"/file/d/([\w-]+)/")
_LINK = re.compile(r'<a\b[^>]*\bhref="([^"]+)"[^>]*>(.*?)</a>', re.DOTALL)
_FORM = re.compile(r'(<form\b[^>]*\bid="download-form"[^>]*>)(.*?)</form>', re.DOTALL)
_REFUSAL = re.compile(r'<p class="uc-error-subcaption">(.*?)</?p\b', re.DOTALL)


def drive_files(url: str, depth: int = DEEPEST) -> dict[str, Request]:
    """By name; a file in a folder comes before its namesake in a subfolder."""
    folder = FOLDER.search(url)
    assert folder
    listing = at(urljoin(url, f"/embeddedfolderview?id={folder[1]}"))
    files: dict[str, Request] = {}
    for link, label in _LINK.findall(read_page("the list of artifacts", listing)):
        if file := _FILE.search(link):
            files[_plain(label)] = partial(_confirmed, urljoin(url, f"/uc?id={file[1]}"))
        elif depth > 1 and (inner := FOLDER.search(link)):
            files = drive_files(urljoin(url, inner[0]), depth - 1) | files
    return files


def _confirmed(url: str, headers: dict[str, str]) -> requests.Response:
    """For a large file Drive first shows a form, which says that it was not scanned for viruses."""
    page = ""
    for _ in range(2):
        response = get(url, headers)
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if "Content-Disposition" in response.headers or not (is_page and response.ok):
            return response
        with response:
            page = text_of(response)
        if not (form := _FORM.search(page)):
            break
        inputs = map(_attributes, re.findall(r"<input\b[^>]*>", form[2]))
        fields = {each["name"]: each.get("value", "") for each in inputs if "name" in each}
        action = urljoin(response.url, _attributes(form[1]).get("action", ""))
        url = f"{action}{'&' if '?' in action else '?'}{urlencode(fields)}"
    said = f' "{_plain(refusal[1])[:400]}"' if (refusal := _REFUSAL.search(page)) else ""
    raise DownloadError(f"Google Drive gave a page in place of the file.{said}")


def _attributes(tag: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in re.findall(r'([\w-]+)="([^"]*)"', tag)}


def _plain(markup: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())
