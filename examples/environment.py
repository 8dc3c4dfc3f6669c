"""One episode in memory. Put your model in the place of `policy`."""

from housewright import api

task = api.generate_task(1, seed=0, split="train", difficulty=1)


def policy(prompt: str, images: list[bytes]) -> str:
    return task.script  # the task's own house


with api.frame_environment(max_retries=3) as environment:
    observation, done = environment.reset(task), False
    while not done:
        step = environment.step(policy(observation.prompt, observation.images))
        observation, done = step.observation, step.done
        print(f"Reward: {step.reward}")
