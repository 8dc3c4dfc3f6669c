"""Run folders written without Blender, for tests of what reads them."""

import json
import uuid

from housewright.tracks.frame.sources import save_submission


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes))


def store_run(
    folder,
    *statuses,
    agent="a",
    task="t",
    style="Ranch",
    likeness=0.9,
    frame=None,
    rule_settings=None,
    **fields,
):
    """One attempt for each status. `frame` is the house of all that were judged, or a list of them."""
    history, verdict = [], None
    for n, status in enumerate(statuses, 1):
        place = f"attempts/attempt_{n}"
        (folder / place).mkdir(parents=True)
        (folder / place / "code.py").write_text(f"# script {n}")
        history.append(step := {"attempt": n, "status": status, "code_path": f"{place}/code.py"})
        if status not in ("passed", "failed"):
            step["error"] = f"why {status}"
            continue
        passed = status == "passed"
        tests = {"load_path": True, "span_limits": passed}
        verdict = {"all_passed": passed, "tests": tests, "settings": rule_settings or {}}
        if likeness is not None:
            verdict["likeness"] = {
                "score": likeness,
                "threshold": 0.75,
                "alike": likeness >= 0.75,
                "views": {},
            }
        step |= {"tests": tests, "result_path": f"{place}/result.json"}
        step["submission_path"] = f"{place}/submission.json"
        (folder / step["result_path"]).write_text(json.dumps(verdict))
        if house := frame[n - 1] if isinstance(frame, list) else frame:
            save_submission(house, folder / step["submission_path"])
    summary = {
        "format_version": 1,
        "task_id": task,
        "session_id": uuid.uuid4().hex,
        "status": statuses[-1],
        "max_retries": 3,
        "all_passed": statuses[-1] == "passed",
        "final_results": verdict,
        "history": history,
        "agent": agent,
        "protocol": "iterative",
        "rules": "dreamhouse",
        "rules_version": 1,
    }
    (folder / "summary.json").write_text(json.dumps(summary | fields))
    (folder / "task.json").write_text(
        json.dumps({"id": task, "style": style, "description": "A house.", "constraints": {}})
    )
    (folder / "images").mkdir()
    (folder / "images" / "top.png").write_bytes(b"not a picture")
    return folder


def as_dreamhouses(folder, status):
    """Takes out all that DreamHouse does not write. Its `status` is that of its last verdict."""
    summary = json.loads((folder / "summary.json").read_text())
    for key in ("format_version", "agent", "protocol", "rules", "rules_version"):
        del summary[key]
    if summary["final_results"]:
        summary["final_results"].pop("likeness", None)
    (folder / "summary.json").write_text(json.dumps(summary | {"status": status}))
    return folder


def change_step(folder, index, **changes):
    history = json.loads((folder / "summary.json").read_text())["history"]
    history[index] |= changes
    edit(folder / "summary.json", history=history)
