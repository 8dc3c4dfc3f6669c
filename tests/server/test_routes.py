"""Every route, over real HTTP."""

import json
import math
import uuid
from datetime import datetime, timedelta

import pytest
from housewright import api
from housewright.taskpack.frame.generated import starter_frame
from housewright.validation.frame.frame import write_submission
from servers import TASK, sill


def test_tasks_and_their_views(server):
    ids = server.get("/v1/tasks").json()["task_ids"]
    assert ids == api.list_tasks()
    for path in ("/healthz", "/health"):
        assert server.get(path).json() == {
            "ok": True,
            "tasks": len(ids),
            "rules": "strict",
            "rules_version": 2,
        }
    views = [
        f"/v1/tasks/{TASK}/images/{view}" for view in ("front", "back", "left", "right", "top")
    ]
    assert server.get(f"/v1/tasks/{TASK}").json() == api.get_task(TASK).model_dump() | {
        "reference_images": views
    }
    image = server.get(views[0])
    assert (image.headers["content-type"], image.content[:4]) == ("image/png", b"\x89PNG")


def test_a_session_lasts_48_hours_and_keeps_its_labels(server):
    plain = server.post("/v1/sessions", {"task_id": TASK}).json()
    assert (plain["task_id"], plain["model_id"], plain["protocol"]) == (TASK, "local", "stepwise")
    assert uuid.UUID(plain["session_id"]).version == 4
    opened, ends = (datetime.fromisoformat(plain[key]) for key in ("created_at", "expires_at"))
    assert (ends - opened, opened.utcoffset()) == (timedelta(hours=48), timedelta(0))
    labels = {"task_id": TASK, "model_id": "é'); DROP TABLE jobs; --", "protocol": "oneshot"}
    assert labels.items() <= server.post("/v1/sessions", labels).json().items()


def test_the_verdict_is_that_of_validate_and_rounds_count_up(server, tmp_path):
    house, path = write_submission(starter_frame(TASK)), server.session()
    (tmp_path / "house.json").write_text(json.dumps(house))
    expected = api.validate(tmp_path / "house.json", task=TASK).model_dump(mode="json")
    assert expected["joint_pass"]
    assert server.outcome(server.submit(path, sill()))["results"]["all_passed"] is False
    accepted = server.post(path, house).json()
    assert (accepted["round"], accepted["status"]) == (2, "queued")
    assert server.outcome(accepted["poll_url"]) == {
        "session_id": path.split("/")[3],
        "job_id": accepted["job_id"],
        "round": 2,
        "status": "complete",
        "results": expected,
        "error": None,
    }


def test_members_without_corners_are_placed_by_their_matrix(server):
    house = write_submission(starter_frame(TASK))
    for member in house["members"]:
        del member["bbox_world_corners"]
    verdict = server.outcome(server.post(server.session(), house).json()["poll_url"])["results"]
    assert verdict["joint_pass"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_can_be_posted(server, encoding):
    body = json.dumps({"members": [sill("Sill_é")]}, ensure_ascii=False, indent=2).encode(encoding)
    job = server.outcome(server.post(server.session(), data=body).json()["poll_url"])
    assert job["results"]["stability_details"]["total_members"] == 1


def test_what_is_unknown_is_404(server):
    path, stranger = server.session(), uuid.uuid4()
    job = server.submit(path, sill()).rpartition("/")[2]
    answers = [
        server.get("/v1/tasks/nowhere"),
        server.get("/v1/tasks/%20"),
        server.get("/v1/tasks/nowhere/images/front"),
        server.get(f"/v1/tasks/{TASK}/images/below"),
        server.post("/v1/sessions", {"task_id": ""}),
        server.post(f"/v1/sessions/{stranger}/submit", {"members": [sill()]}),
        server.get(f"/v1/sessions/{stranger}/results/{job}"),
        server.get(path.replace("submit", f"results/{stranger}")),
        server.get(server.session().replace("submit", f"results/{job}")),
    ]
    assert [answer.status_code for answer in answers] == [404] * len(answers)
    assert all(isinstance(answer.json()["detail"], str) for answer in answers)


SCALED = [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({}, 400, "members cannot be empty"),
        ({"members": []}, 400, "members cannot be empty"),
        ({"members": [sill(), {"name": 3}]}, 422, "members[1].name"),
        ({"members": [{"name": "A", "bbox_world_corners": [[0, 0, 0]]}]}, 422, "length 8"),
        ({"members": [{"name": "A"}]}, 422, "'A' needs bbox_world_corners"),
        ({"members": [{"name": "A", "dimensions": [1, 1], "location": "here"}]}, 422, "three dimensions"),
        ({"members": [{"name": "A", "dimensions": [1, 1, 1], "matrix_world": SCALED}]}, 422, "scale"),
        ({"members": [sill() | {"location": [math.nan] * 3}]}, 422, "NaN"),
        ({"members": [sill("\ud800")]}, 422, "not JSON"),
        ({"members": [sill()], "format_version": 2}, 422, "Update Housewright"),
        (b"", 422, "not JSON"),
        (b"import bpy", 422, "not JSON"),
        (b'{"members": [{"name": "\xff"}]}', 422, "UTF-8"),
        pytest.param(b'{"x":' + b"[" * 100_000, 422, "not JSON", id="deep"),
    ],
)  # fmt: skip
def test_bad_submissions_are_refused_and_use_no_round(server, body, status, words):
    path = server.session()
    answer = server.post(path, data=body if isinstance(body, bytes) else json.dumps(body))
    assert (answer.status_code, words in answer.text) == (status, True), answer.text
    assert server.post(path, {"members": [sill()]}).json()["round"] == 1


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ([sill(), sill()], "repeated: Sill_01"),
        ([{"name": "Stud", "bbox_world_corners": [[1e300, 0, 0]] * 8}], "1,000 km away: Stud"),
        ([{"name": "Lawn", "dimensions": [9, 9, 0], "location": [0, 0, 0]}], "No member is left"),
    ],
)
def test_geometry_that_cannot_be_judged_fails_its_job(server, members, words):
    job = server.outcome(server.submit(server.session(), *members))
    assert (job["status"], job["results"]) == ("failed", None)
    assert words in job["error"]


def test_the_body_limit_holds_with_or_without_a_length(server):
    def padded(megabytes, members):
        yield json.dumps({"members": members}).encode()
        yield from [b" " * 2**19] * round(2 * megabytes)

    path = server.session()
    for body in (padded(3.5, [sill()]), b"".join(padded(20, [sill()]))):
        answer = server.post(path, data=body)
        assert answer.status_code == 413
        assert "3 MB" in answer.text and "HOUSEWRIGHT_MAX_SUBMISSION_MB" in answer.text
    assert server.post("/v1/sessions", data=padded(0.5, [])).status_code == 413
    # These are large enough to be read in another process.
    assert server.post(path, data=padded(2.5, [])).status_code == 400
    accepted = server.post(path, data=padded(2.5, [sill()])).json()
    assert server.outcome(accepted["poll_url"])["status"] == "complete"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Host": "rebound.example:8000", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_other_sites_pages_are_kept_out(server, headers, status):
    assert server.post("/v1/sessions", {"task_id": TASK}, headers=headers).status_code == status
