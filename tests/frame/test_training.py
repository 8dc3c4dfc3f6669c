import asyncio
import subprocess
import sys

import psutil
import pytest
from housewright import api
from PIL import Image
from places import ROOT

TASK = api.generate_task(1, seed=3, split="test", difficulty=1, style="shed")


@pytest.fixture(scope="module")
def environment():
    with api.frame_environment(max_retries=3, workers=1) as environment:
        yield environment


def test_an_episode_runs_in_memory_on_a_task_that_is_in_no_pack(environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen = environment.reset(TASK)
    assert TASK.description in seen.prompt and seen.images == list(TASK.views.values())
    replies = ("I would rather not.", "import bpy\n1 / 0", f"Here:\n```python\n{TASK.script}```")
    steps = list(map(environment.step, replies))
    assert [(step.reward, step.done) for step in steps] == [(0, False), (0, False), (1, True)]
    assert "ZeroDivisionError" in steps[1].observation.prompt and steps[2].verdict.reward == 1
    assert not list(tmp_path.iterdir())
    with pytest.raises(api.HousewrightError, match="reset"):
        environment.step(TASK.script)


def test_a_script_cannot_reach_the_tasks_house(environment):
    environment.reset("starter-shed-1")
    step = environment.step(f"print(open({str(ROOT / 'builder/styles.py')!r}).read())\nimport bpy")
    assert step.reward == 0 and "Design(" not in step.observation.prompt


def test_many_run_at_once_on_shared_workers_and_keep_their_scenes_apart(environment):
    def episode(number):
        task = api.generate_task(number, split="train", difficulty=1, style="shed")
        with api.frame_environment(max_retries=3, workers=1) as own:
            own.reset(task.id)
            return own.step(task.script).reward

    async def together():
        return await asyncio.gather(*(asyncio.to_thread(episode, n) for n in range(1, 5)))

    before = set(psutil.Process().children())
    assert asyncio.run(together()) == [1] * 4 and set(psutil.Process().children()) <= before


def test_the_reward_function_takes_what_a_trainer_gives_it(environment):
    (row,) = api.frame_rows(1, difficulty=1)
    script = api.get_task(row["task_id"]).script
    completions = [script, [{"role": "assistant", "content": script}], "No."]
    with api.FrameReward(workers=1) as reward:
        given = {"prompts": [row["prompt"]] * 3, "completion_ids": [], "trainer_state": None}
        assert reward(completions=completions, task_id=[row["task_id"]] * 3, **given) == [1, 1, 0]
    assert len(row["images"]) == 5


def test_the_other_tracks_have_the_same_interface():
    with api.layout_environment(max_retries=2) as layout:
        assert "bedroom" in layout.reset(layout.tasks[1]).prompt.lower()
        assert [(s.reward, s.done) for s in map(layout.step, ("No.", "No."))] == [
            (0, False),
            (0, True),
        ]
    with api.home_environment(data="starter") as home:
        seen = home.reset(home.tasks[0])
        assert seen.system and seen.tools[-1].name == "execute_commands"
        function = {"name": "execute_commands", "arguments": {"commands": home.record.gold}}
        step = home.step({"content": None, "tool_calls": [{"id": "1", "function": function}]})
        assert (step.reward, step.done) == (1, True)


@pytest.mark.parametrize(("name", "said"), [("environment", "Reward: 1.0"), ("mcp_client", "Submitted: passed")])  # fmt: skip
def test_the_examples_run(name, said, tmp_path):
    command = [sys.executable, ROOT / f"examples/{name}.py"]
    assert said in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout


def test_a_function_may_report_its_tokens(tmp_path):
    counts = iter([{"input_tokens": 7, "output_tokens": 3}, {"tokens": -1}])
    summary = api.run(lambda *_: ("No.", next(counts)), max_retries=2, output_dir=tmp_path).summary
    assert summary.usage == {"input_tokens": 7, "output_tokens": 3}
    assert "token counts are left out" in summary.warnings[0]


def test_render_marks_failures_and_replaces_only_its_own_pictures(cli, tmp_path):
    def red():
        colours = Image.open(tmp_path / "out/top.png").convert("RGB").getcolors(2**20)
        return sum(n for n, (r, g, b) in colours if r > 180 and g < 50 and b < 50)

    lift = "bpy.data.objects['Rafter_03'].location.z += 1\n"
    for script, is_red in ((TASK.script, False), (TASK.script + lift, True)):
        (tmp_path / "a.py").write_text(script)
        assert cli("render", "a.py", "-o", "out").returncode == 0 and bool(red()) == is_red
    Image.new("RGB", (1, 1)).save(tmp_path / "out/left.png")
    assert "did not write" in cli("render", "a.py", "-o", "out").stderr
