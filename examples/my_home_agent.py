"""An agent for the home track. It can only turn lights on and off, and refuses all else.

housewright home run --agent examples/my_home_agent.py:act
"""

import json
import re


def act(prompt: str, images: list[str], feedback: list[dict]) -> str:
    """Called once a turn. The prompt ends with the request; `feedback` has the earlier turns."""
    if not feedback:
        return json.dumps([{"name": "get_all_devices", "arguments": {}}])
    devices = feedback[0]["calls"][0]["result"]["all_devices"]
    request = prompt.rpartition("# Request\n")[2].lower()
    commands = [command(part, devices) for part in re.split(r", and |, | and ", request)]
    return json.dumps([{"name": "execute_commands", "arguments": {"commands": commands}}])


def command(part: str, devices: dict[str, list[str]]) -> str:
    switch = re.search(r"\b(?:turn|switch|power|shut)\b.*?\b(on|off)\b", part)
    for room, names in devices.items():
        if switch and room.replace("_", " ") in part and "light" in part and "light" in names:
            return f"{room}.light.turn_{switch[1]}()"
    return "error_input"
