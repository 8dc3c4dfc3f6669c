"""Which server a run uses, and what that server has: rules, tasks and views."""

import hashlib
import json
import logging
import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urlsplit

from pydantic import ValidationError

from ....agents.models.providers import is_web_address
from ....base.errors import HousewrightError, RulesError
from ....base.wording import listed
from ....taskpack.frame.catalog import Catalog
from ....taskpack.frame.task import Source, Task
from ....validation.frame.official import OFFICIAL
from ....validation.frame.rule_sets import rule_set, rules_file
from ....validation.frame.rules import RuleSet
from ...online import require_online
from .client import TOKEN, Client, Gone

VARIABLE = "DREAMHOUSE_SERVER"
NONE = "none"  # judge here, whatever the variable or a config says
# It does not say what judges behind it. The prompt describes its tests by our reading of them.
DREAMHOUSES = replace(OFFICIAL, name="DreamHouse's server")

log = logging.getLogger("housewright")


def chosen_server(
    given: str | None, configured: str | None = None, **local: object
) -> "Server | None":
    """`local` are the options that a server leaves no room for, and whether each was given."""
    named = {"--server": given, VARIABLE: os.environ.get(VARIABLE), "server_url": configured}
    urls = ((setting, (text or "").strip().strip('"')) for setting, text in named.items())
    setting, url = next((each for each in urls if each[1]), ("", NONE))
    if url.lower() == NONE:
        return None
    if clashing := [name for name, is_given in local.items() if is_given]:
        raise HousewrightError(
            f"{setting} names a server, which has its own tasks and rules. Leave out the "
            f"{listed(clashing)}, or judge here with --server {NONE}."
        )
    return Server(_address(url, setting), setting)


def _address(text: str, setting: str) -> str:
    url = text if "://" in text else f"http://{text}"
    if not is_web_address(url) or set(url) & set("@?# "):  # it is recorded, so it holds no secret
        raise HousewrightError(
            f"{setting} is no server's address. Write it as http://HOST:8000, with no password or "
            f"query; a token goes in {TOKEN}."
        )
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/v1')}"


class Server:
    """A source of tasks. Routes are always our own, so a server cannot send the token elsewhere."""

    def __init__(self, url: str, setting: str) -> None:
        require_online(url, "the run")
        self.url, self.client = url, Client(url)
        log.info("Tasks and verdicts come from %s, as %s says.", url, setting)

    @cached_property
    def rules(self) -> RuleSet:
        """To word the prompt and label the run. They are never applied here."""
        health = self.client.ask("/healthz")
        name, version = health.get("rules"), health.get("rules_version")
        if not (isinstance(name, str) and isinstance(version, int)):
            return DREAMHOUSES
        known = OFFICIAL
        with suppress(RulesError):
            if rules_file(name, Path())[0] is None:  # a server's word must not run a file here
                known = rule_set(name)
        return replace(known, name=name, version=version, external=True)

    def task_ids(self) -> list[str]:
        ids = self.client.ask("/v1/tasks").get("task_ids")
        if not isinstance(ids, list) or not all(isinstance(each, str) for each in ids):
            raise self.client.misfit("/v1/tasks")
        return ids

    def styles(self) -> dict[str, str]:
        """The listing has none."""
        return dict.fromkeys(self.task_ids(), "")

    def task(self, task_id: str) -> Task:
        try:
            return Task.model_validate(self.client.ask(route := _route(task_id)) | {"id": task_id})
        except ValidationError:
            raise self.client.misfit(route) from None

    def view(self, task_id: str, view: str) -> bytes | None:
        with suppress(Gone):
            return self.client.fetch(f"{_route(task_id)}/images/{view}")
        return None


def _route(task_id: str) -> str:
    return f"/v1/tasks/{quote(task_id, safe='')}"


class ServerCatalog(Catalog):
    def __init__(self, server: Server) -> None:
        self._url, self._chosen, self._styles = server.url, True, server.styles()
        self._sources: dict[str, Source] = dict.fromkeys(self._styles, server)
        if not self._styles:
            raise HousewrightError(f"The server {server.url} has no tasks. Give it a pack.")

    def digest(self, task_id: str) -> str:
        """Without the views, or a batch would download them all before it began."""
        text = json.dumps(self.task(task_id).model_dump(), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def _unknown(self, wanted: str, by_lower_case: dict[str, str]) -> str:
        return f"The server {self._url} has no task {wanted!r}. It has {listed(self._styles, 3)}."
