"""The routes that only read: tasks, their views, and the export script."""

from functools import cache, lru_cache
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Path, Response
from fastapi.responses import PlainTextResponse

from ..base.errors import HousewrightError
from ..taskpack.frame.catalog import Catalog
from ..taskpack.frame.task import VIEWS, Task
from .export_script import export_script
from .schemas import ServedTask, TaskIds, refusals
from .service import TASKS_KEPT

EXAMPLE_TASK = "starter-ranch-1"
PNG = {"content": {"image/png": {"schema": {"type": "string", "format": "binary"}}}}

TaskId = Annotated[str, Path(openapi_examples={"a starter task": {"value": EXAMPLE_TASK}})]
View = Annotated[str, Path(json_schema_extra={"enum": list(VIEWS)})]


def find_task(catalog: Catalog, task_id: str) -> Task:
    """Returns the task, or raises a 404. It may read a pack, so keep it off the event loop."""
    try:
        return catalog.task(task_id.strip() or "?")  # a blank id would mean the default task
    except HousewrightError:
        if task_id in catalog.styles():  # the pack is at fault
            raise
    raise HTTPException(
        404, f"There is no task {task_id[:100]!r} on this server. /v1/tasks lists its tasks."
    )


def task_routes(catalog: Catalog) -> APIRouter:
    routes = APIRouter(tags=["tasks"])
    script = cache(export_script)

    @lru_cache(TASKS_KEPT)
    def views(task_id: str) -> dict[str, bytes]:
        return catalog.views(catalog.task(task_id))

    @routes.get("/tasks")
    async def list_tasks() -> TaskIds:
        return TaskIds(task_ids=catalog.ids())

    @routes.get("/tasks/{task_id}", responses=refusals(404, 422))
    def get_task(task_id: TaskId) -> ServedTask:
        task = find_task(catalog, task_id)
        shown = VIEWS if catalog.is_built_in(task.id) else views(task.id)
        images = [f"/v1/tasks/{quote(task.id, safe='')}/images/{view}" for view in shown]
        return ServedTask(**task.model_dump(), reference_images=images)

    @routes.get(
        "/tasks/{task_id}/images/{view}",
        response_class=Response,
        responses={200: PNG} | refusals(404, 422),
    )
    def get_image(task_id: TaskId, view: View) -> Response:
        found = views(find_task(catalog, task_id).id)
        if view not in found:
            raise HTTPException(404, f"No such view. This task has: {', '.join(found) or 'none'}.")
        return Response(found[view], media_type="image/png")

    @routes.get("/docs/export-script", response_class=PlainTextResponse)
    def get_export_script() -> str:
        """A script for any Blender that writes the scene's members as a submission.

        `blender --background house.blend --python export.py -- submission.json [COLLECTION]`
        """
        return script()

    return routes
