"""Headless Chromium, kept off the network."""

import os
import shutil
from contextlib import contextmanager

PROGRAM = os.environ.get("CHROMIUM_PATH") or shutil.which("chromium")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--no-proxy-server",
]


@contextmanager
def chromium(allowing=None):
    from playwright.sync_api import sync_playwright

    hosts = "--host-resolver-rules=MAP * ~NOTFOUND" + (f", EXCLUDE {allowing}" if allowing else "")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=PROGRAM, args=[*QUIET, hosts])
        try:
            yield browser
        finally:
            browser.close()
