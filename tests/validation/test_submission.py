import numpy as np
import pytest
from frames import box, frame, stick, turned
from housewright.base.errors import FrameError
from housewright.validation.frame.frame import write_submission
from housewright.validation.frame.submission import read_submission

BOUND_BOX = np.array(
    [
        (-1, -1, -1),
        (-1, -1, 1),
        (-1, 1, 1),
        (-1, 1, -1),
        (1, -1, -1),
        (1, -1, 1),
        (1, 1, 1),
        (1, 1, -1),
    ]
)


def member(name="Stud", corners=BOUND_BOX):
    return {"name": name, "bbox_world_corners": np.array(corners, float).tolist()}


def test_dimensions_and_a_rigid_matrix_rebuild_the_corners():
    mirrored = turned(
        frame(stick("Rafter", (0, 0, 1), (3, 0, 5)), box("Post", (0, 1), (0, 2), (0, 3))),
        30,
        mirror=True,
    )
    written = write_submission(mirrored)
    assert written["format_version"] == 1
    for each in written["members"]:
        matrix = np.array(each["matrix_world"])
        assert matrix[:3, :3] @ matrix[:3, :3].T == pytest.approx(np.eye(3), abs=1e-8)
        assert np.linalg.det(matrix) == pytest.approx(1)
        rebuilt = BOUND_BOX * each["dimensions"] / 2 @ matrix[:3, :3].T + matrix[:3, 3]
        assert rebuilt == pytest.approx(np.array(each["bbox_world_corners"]), abs=1e-8)
        assert each["location"] == pytest.approx(matrix[:3, 3])
    assert sorted(written["members"][0]["dimensions"]) == pytest.approx([0.038, 0.184, 5])
    assert read_submission(written).boxes.reach == pytest.approx(mirrored.boxes.reach)


def test_only_a_submission_with_no_version_may_hold_fat_boxes():
    assert not read_submission({"members": [member()]}).oriented
    assert read_submission({"format_version": 1, "members": [member()]}).oriented


def test_a_sheet_with_no_role_is_left_out_with_a_warning():
    read = read_submission({"members": [member(), member("Ground", BOUND_BOX * (9, 9, 0))]})
    assert read.names == ("Stud",)
    assert "Ground" in read.warnings[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "the top level: should be a JSON object"),
        ({}, "members: field required"),
        (
            {"members": [{"name": "Joist_4"}]},
            r"members\[0\] \(Joist_4\).bbox_world_corners: field required",
        ),
        ({"members": [member(corners=BOUND_BOX[:7])]}, "at least 8"),
        ({"members": [member(), member("A"), member()]}, "repeated: Stud"),
        ({"members": [member("Post_9", BOUND_BOX * np.nan)]}, "NaN or infinite.*Post_9"),
        ({"members": [member("Post_9", BOUND_BOX * np.inf)]}, "NaN or infinite.*Post_9"),
        ({"members": [member("Post_9", BOUND_BOX * 1e300)]}, "1,000 km.*Post_9"),
        ({"members": [member("Post_9", BOUND_BOX * (1, 1, 0))]}, "zero size: Post_9"),
        ({"format_version": 2, "members": []}, "Update Housewright"),
    ],
)
def test_a_malformed_submission_is_refused_with_the_cause(data, message):
    with pytest.raises(FrameError, match=message):
        read_submission(data)


def test_too_many_members_names_the_setting(monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_MAX_MEMBERS", "1")
    with pytest.raises(FrameError, match="HOUSEWRIGHT_MAX_MEMBERS"):
        read_submission({"members": [member("A"), member("B")]})
