"""Scores and plays HomeBench's test split: `python benchmarks/home.py [DIR]`.

DIR holds its files; by default, what `housewright setup --homebench` fetched. Each row is one
command, timed from its start to its exit, report included.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from housewright.base.limits import MEGABYTE
from housewright.base.places import homebench_folder

PART = 2000  # requests; beside the whole split, this shows how memory grows


def measure(title: str, *arguments: object) -> None:
    command = [sys.executable, "-P", "-m", "housewright", "home", *map(str, arguments), "--json"]
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        figures = json.load(output)
    if status:
        sys.exit(figures["error"])
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    print(
        f"| {title} | {figures['samples']:,} | {figures['reward']:.4f} "
        f"| {figures['exact_match_reward']:.2%} | {figures['micro_f1']:.2%} | {seconds:.1f} "
        f"| {usage.ru_utime + usage.ru_stime:.1f} | {megabytes:.0f} |",
        flush=True,
    )


def as_object(text: str) -> object:
    if text == "error_input":
        return text
    names, _, value = text.removesuffix(")").partition("(")
    room, device, method = ["None", *names.split(".")][-3:]
    given = {"value": int(value) if value.isdigit() else value} if value else {}
    return {"room_name": room, "device_name": device, "api_name": method} | given


def write_answers(data: Path, file: Path, form) -> None:
    with (data / "test_data.jsonl").open() as rows, file.open("w") as answers:
        for row in map(json.loads, rows):
            commands = form(row["output"].strip("', ").split(","))
            print(json.dumps({"id": row["id"], "commands": commands}), file=answers)


def main() -> None:
    data = Path(sys.argv[1]) if len(sys.argv) > 1 else homebench_folder()
    if not (data / "test_data.jsonl").is_file():
        sys.exit(
            f"{data} has no test split. Run `housewright setup --homebench`, or name a folder."
        )
    print("| Command | Requests | Reward | Success | Micro F1 | Seconds | CPU seconds | Peak MB |")
    print("|---|---|---|---|---|---|---|---|")
    forms = {
        "gold as strings": list,
        "gold as objects": lambda texts: list(map(as_object, texts)),
        "always `error_input`": lambda _: ["error_input"],
    }
    with tempfile.TemporaryDirectory() as scratch:
        for title, form in forms.items():
            write_answers(data, answers := Path(scratch, "answers.jsonl"), form)
            measure(f"`score`, {title}", "score", answers, "--data", data)
        runs = [("baseline", "starter", -1), ("baseline", data, PART)]
        runs += [("baseline", data, -1), ("error_input", data, -1)]
        for number, (agent, source, most) in enumerate(runs):
            options = [
                "--data",
                source,
                "--max-samples",
                most,
                "--output-dir",
                f"{scratch}/{number}",
            ]
            title = f"`run`, {agent}{', starter data' * (source == 'starter')}"
            measure(title, "run", "--agent", agent, *options)


if __name__ == "__main__":
    main()
