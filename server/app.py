"""Puts the routes together, behind the check of who may ask."""

import logging

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from ..base.errors import HousewrightError
from ..base.keys import redact
from ..base.version import VERSION
from ..taskpack.frame.catalog import Catalog
from ..validation.frame.rules import RuleSet
from .access import AccessControl
from .bodies import SCHEMAS
from .schemas import Health, refusals
from .task_routes import task_routes

DESCRIPTION = (
    "Judges timber frames, with DreamHouse's API. Take a task, open a session for it, submit the "
    "members of your house, and poll for the verdict. It takes geometry, never code."
)


def make_app(
    catalog: Catalog, rules: RuleSet, sessions: APIRouter, access: AccessControl
) -> FastAPI:
    app = FastAPIOffline(
        title="Housewright",
        version=VERSION,
        description=DESCRIPTION,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},  # it would call swagger.io
        exception_handlers={HousewrightError: _own_fault},
    )

    async def admit(request: Request) -> None:
        access.admit(request)

    checks = [Depends(admit)]
    if access.token:  # this only declares the scheme, which gives Swagger UI its Authorize button
        checks.append(Depends(HTTPBearer(auto_error=False)))
    for routes in (sessions, task_routes(catalog)):
        app.include_router(
            routes,
            prefix="/v1",
            dependencies=checks,
            responses=refusals(401 if access.token else 403),
        )

    async def health() -> Health:
        return Health(
            ok=True, tasks=len(catalog.styles()), rules=rules.name, rules_version=rules.version
        )

    for name in ("healthz", "health"):
        app.add_api_route(f"/{name}", health, name=name, tags=["health"])

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    generate = app.openapi

    def openapi() -> dict[str, object]:
        document = generate()
        document["components"]["schemas"] |= SCHEMAS
        return document

    app.openapi = openapi  # type: ignore[method-assign]  # as FastAPI's manual has it
    return app


async def _own_fault(_: Request, error: Exception) -> Response:
    logging.getLogger("housewright").error("%s", redact(str(error)))
    return JSONResponse({"detail": "The server is at fault. Its log says how."}, 500)
