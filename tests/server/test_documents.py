"""The OpenAPI schema, Swagger UI and the export script."""

import json
import subprocess
import sys

import numpy as np
import pytest
from browser import PROGRAM, chromium
from places import EXPECTED, HOUSES
from servers import TASK, sill

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance,negative_data_rejection"
)
# A Blender that has never heard of us or of our dependencies, and a second run in it.
BARE_BLENDER = """
import runpy, sys
sys.modules.update(dict.fromkeys(["housewright", "pydantic", "shapely", "PIL", "psutil", "msgspec"]))
import bpy
script, house = sys.argv[1:]
try:
    runpy.run_path(script, run_name="__main__")
except SystemExit as stop:
    print(stop)
runpy.run_path(house, run_name="__main__")
sys.argv += ["--", "sortie é.json"]
runpy.run_path(script, run_name="__main__")
"""


def test_schemathesis_finds_no_error_and_no_mismatch(server, tmp_path):
    _, _, _, session, _, job = server.submit(server.session(), sill()).split("/")
    # With real ids, or every generated submission would stop at a 404.
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-operation-id = ["submit", "get_results"]\n'
        f'parameters = {{ "path.session_id" = "{session}", "path.job_id" = "{job}" }}\n'
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    options = ["--checks", CHECKS, "--seed", "1", "--max-examples", "10"]
    phases = ["--phases", "examples,coverage,fuzzing"]
    done = subprocess.run(command + options + phases, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert server.post(f"/v1/sessions/{session}/submit", {"members": [sill()]}).json()["round"] > 3


@pytest.mark.skipif(not PROGRAM, reason="no Chromium: set CHROMIUM_PATH")
def test_swagger_ui_opens_a_session_without_the_internet(server):
    with chromium(allowing="127.0.0.1") as browser:
        page, asked = browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        route = page.locator("#operations-sessions-create_session")
        route.locator(".opblock-summary-control").click()
        route.get_by_role("button", name="Try it out").click()
        with page.expect_response("**/v1/sessions") as answer:
            route.get_by_role("button", name="Execute").click()
        assert answer.value.json()["task_id"] == TASK
    assert all(url.startswith((server.url, "data:")) for url in asked)


def test_the_export_script_gives_true_boxes_in_a_bare_blender(server, tmp_path):
    (tmp_path / "export.py").write_bytes(server.get("/v1/docs/export-script").content)
    name = "hip_pydata_world.py"  # its rafters' slopes are in their vertices alone
    done = subprocess.run(
        [sys.executable, "-I", "-c", BARE_BLENDER, "export.py", HOUSES / name],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "Nothing was exported. The scene has no members." in done.stdout, done.stderr
    submission = json.loads((tmp_path / "sortie é.json").read_text("utf-8"))
    members = submission["members"]
    assert len(members) == EXPECTED[name]["members"]
    corners = np.array([member["bbox_world_corners"] for member in members])
    # A box reaches a little past a rafter's plumb cut.
    assert corners.min(axis=(0, 1)) == pytest.approx(EXPECTED[name]["bounds_min"], abs=0.1)
    sections = {
        tuple(np.round(sorted(member["dimensions"])[:2], 3))
        for member in members
        if member["name"].startswith("Rafter")
    }
    assert sections == {(0.038, 0.184)}
    job = server.outcome(server.post(server.session(), submission).json()["poll_url"])
    assert {each["test"] for each in job["results"]["findings"]} == {"matches_task"}
