"""Times a report on 3,600 episodes: `python benchmarks/report.py [FOLDER] [--picture FILE]`.

Three scripted agents run on 13 starter tasks, and those runs are linked to make 1,200 tasks.
Their tokens and prices are made up. FOLDER keeps both batches, so that they can be looked at and
need not be made again; `--picture` saves the top of the small one's report.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random

from housewright import api
from housewright.agents.agent import AgentError, Reply
from housewright.builder.framing import frame_house
from housewright.builder.timbers import as_script
from housewright.evaluation.episode import Episode
from housewright.sandbox.sandbox import Sandbox
from housewright.taskpack.frame.catalog import Catalog
from housewright.taskpack.frame.generated import HOUSES
from housewright.tracks.frame.environment import FrameEnvironment
from housewright.tracks.frame.judge import Judge
from housewright.tracks.frame.pictures import CACHE
from housewright.tracks.frame.settings import Settings
from housewright.tracks.frame.track import FrameTrack

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from browser import chromium

SKILLS = {"scripted:careful": 0.5, "scripted:hasty": 0.25, "scripted:novice": 0.08}
PRICES = {"scripted:careful": (3, 15), "scripted:hasty": (1, 4), "scripted:novice": (0.1, 0.4)}
TASKS = [task for task in HOUSES if task.endswith("-2")]
SAMPLES, MANY_TASKS = 2, 1200


def scripted(skill, task, random):
    def agent(question):
        usage = {"input_tokens": 4200 + 3000 * len(question.history)}
        usage["output_tokens"] = random.randint(2000, 6000)
        mishap = random.random() * (1 + skill)
        if mishap < 0.03:
            raise AgentError("The endpoint answered 503 six times. Try again later.")
        if mishap < 0.1:
            return Reply("I would start with the sills, and then think about it.", usage=usage)
        timbers = frame_house(HOUSES[task if random.random() < 0.8 else random.choice(TASKS)])
        if random.random() > skill:
            kind = random.choice(sorted({timber.kind for timber in timbers}) + ["Rafter", "Stud"])
            timbers = [timber for timber in timbers if timber.kind != kind]
            timbers = [timber for timber in timbers if random.random() > 0.03]
        script = as_script(task, timbers, replace=True) + "house.objects['Ridge']\n" * (
            mishap < 0.25
        )
        return Reply(script, usage=usage)

    return agent


def write_plan(folder, tasks, samples):
    plan = {"agents": list(SKILLS), "tasks": tasks, "samples": samples, "prices": PRICES}
    (folder / "batch.json").write_text(json.dumps(plan))


def run_batch(folder):
    catalog, random = Catalog(), Random(1)
    with FrameEnvironment(Settings(), catalog, Sandbox(None), Judge()) as environment:
        for task, (n, name), sample in product(TASKS, enumerate(SKILLS), range(SAMPLES)):
            run = folder / "episodes" / str(n) / task / str(sample)
            episode = Episode(
                FrameTrack, environment, environment.reset(catalog.task(task)), name, run
            )
            with suppress(AgentError):
                episode.run(scripted(SKILLS[name], task, random))
    write_plan(folder, TASKS, SAMPLES)


def multiply(small, folder):
    tasks = [f"task-{n}" for n in range(MANY_TASKS)]
    for agent in (small / "episodes").iterdir():
        runs = sorted(agent.glob("*/*"))
        for n, task in enumerate(tasks):
            run = folder / "episodes" / agent.name / task / "0"
            shutil.copytree(runs[n % len(runs)], run, copy_function=os.link)
            summary = json.loads((run / "summary.json").read_text())
            (run / "summary.json").unlink()
            (run / "summary.json").write_text(json.dumps(summary | {"task_id": task}))
    write_plan(folder, tasks, 1)


def timed(label, work):
    start = time.process_time()
    result = work()
    print(f"{label}: {time.process_time() - start:.2f} s of CPU")
    return result


def measure(folder, picture):
    from housewright.tracks.frame import pictures

    small, large = folder / "small", folder / "large"
    if not small.exists():
        run_batch(small)
    if not large.exists():
        multiply(small, large)
    with tempfile.TemporaryDirectory() as scratch:
        thrice = next(small.glob("**/attempt_3/submission.json")).parents[2]
        run = shutil.copytree(thrice, Path(scratch, "run"))
        timed("one run of three attempts, with imports", lambda: api.report(run))
        copy = shutil.copytree(small, Path(scratch, "small"))
        timed("rescoring 78 episodes by paper, with the report", lambda: api.rescore(copy, "paper"))
        timed("the same again", lambda: api.rescore(copy, "paper"))

    # The linked runs share their houses, which a real batch does not: draw each one afresh.
    shutil.rmtree(large / CACHE, ignore_errors=True)
    find = pictures.file_in
    pictures.file_in = lambda home, name: None if name.startswith(CACHE) else find(home, name)
    timed("3,600 episodes", lambda: api.report(large))
    pictures.file_in = find
    report = timed("3,600 episodes again", lambda: api.report(large))
    in_full = report.read_text().count(' data-detail="full"')
    print(f"the page: {report.stat().st_size / 1e6:.1f} MB, with {in_full} episodes in full")

    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 650})
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")

        def renderers_time():
            page.screenshot()  # so that it has been painted
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "ProcessTime")

        page.goto(report.as_uri())
        opening = renderers_time()
        page.select_option("[name=outcome]", "failed")
        filtering = renderers_time() - opening
        print(f"opening: {opening:.2f} s of the renderer's CPU; filtering: {filtering:.2f} s")
        if picture:
            page.goto(api.report(small).as_uri())
            page.screenshot(path=picture)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        measure((options.folder or Path(temporary)).absolute(), options.picture)
