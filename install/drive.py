"""The files of a public Google Drive folder, by the pages that gdown reads too.

gdown itself is not used: the extension would need its wheels, and it cannot be pointed at a mirror.
"""

import re
from functools import partial
from urllib.parse import urlencode, urljoin

import requests
from bs4 import BeautifulSoup, Tag

from .downloads import DownloadError, Request, at, get, read_page, text_of

DEEPEST = 3  # levels of folders
FOLDER = re.compile(r"/drive/(?:u/\d+/)?folders/([\w-]+)")
_FILE = re.compile(r"/file/d/([\w-]+)/")


def drive_files(url: str, depth: int = DEEPEST) -> dict[str, Request]:
    """Lists a Drive folder's files by name. A file hides one of the same name in a subfolder."""
    folder = FOLDER.search(url)
    assert folder
    listing = at(urljoin(url, f"/embeddedfolderview?id={folder[1]}"))
    files: dict[str, Request] = {}
    page = BeautifulSoup(read_page("the list of artifacts", listing), "html.parser")
    for anchor in page.select("a[href]"):
        link = str(anchor["href"])
        if file := _FILE.search(link):
            files[_text(anchor)] = partial(_confirmed, urljoin(url, f"/uc?id={file[1]}"))
        elif depth > 1 and (inner := FOLDER.search(link)):
            files = drive_files(urljoin(url, inner[0]), depth - 1) | files
    return files


def _confirmed(url: str, headers: dict[str, str]) -> requests.Response:
    """Requests a file, and submits the virus-scan form that Drive shows first for a large one."""
    page = BeautifulSoup("", "html.parser")
    for _ in range(2):
        response = get(url, headers)
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if "Content-Disposition" in response.headers or not (is_page and response.ok):
            return response
        with response:
            page = BeautifulSoup(text_of(response), "html.parser")
        if not (form := page.select_one("form#download-form")):
            break
        fields = {str(each["name"]): each.get("value", "") for each in form.select("input[name]")}
        action = urljoin(response.url, str(form.get("action", "")))
        url = f"{action}{'&' if '?' in action else '?'}{urlencode(fields)}"
    refusal = page.select_one("p.uc-error-subcaption")
    said = f' "{_text(refusal)[:400]}"' if refusal else ""
    raise DownloadError(f"Google Drive gave a page in place of the file.{said}")


def _text(tag: Tag) -> str:
    return " ".join(tag.get_text(" ").split())
