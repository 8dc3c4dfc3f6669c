"""The home track: a request and its home, an agent, and its commands against the gold."""

import json
from typing import Any

from ..operators import running
from ..scene.properties import state
from ..validation.home.commands import NO_ROOM, Command, read_commands
from ..validation.home.home import Device, named, plain
from ..validation.home.mistakes import matched
from ..validation.home.reward import WEIGHTS
from . import home_cache
from .widgets import SidebarPanel, agent_fields, field, paragraph, run_row

MOST_CALLS = 60  # of an episode; its report has them all
STATE_AFTER = {"turn_on": "on", "turn_off": "off", "open": "open", "close": "closed"}
LONGEST = 400  # characters of a reply or a result


class HomePanel(SidebarPanel):
    track = "home"


class VIEW3D_PT_housewright_home_sample(HomePanel):
    bl_label = "Request"

    def draw(self, context: Any) -> None:
        layout, home, card = self.layout, state().home, home_cache.card()
        choice = layout.column(align=True)
        choice.enabled = running.status() is None
        choice.prop(home, "data", text="", placeholder=(card and card.data) or "Data")
        row = choice.row(align=True)
        row.prop(home, "split", text="")
        row.prop(home, "category", text="")
        row, sample = choice.row(align=True), card and card.sample
        row.operator("housewright.home_step", text="", icon="TRIA_LEFT").by = -1
        row.prop(home, "sample", text="", placeholder=sample.id if sample else "Sample")
        row.operator("housewright.home_step", text="", icon="TRIA_RIGHT")
        if card is None:
            layout.label(text="Loading…", icon="TIME")
            return
        if card.error:
            paragraph(layout.box(), context, card.error, "ERROR")
        if card.sample:
            paragraph(layout.box(), context, card.sample.request)


class VIEW3D_PT_housewright_home_rooms(HomePanel):
    bl_label = "Rooms and Devices"

    def draw(self, context: Any) -> None:
        if not ((card := home_cache.card()) and card.sample):
            return paragraph(self.layout, context, "No sample is chosen.", "INFO")
        home = card.sample.home
        commands = read_commands(card.result.commands) if card.result else []
        asked = named(plain(card.sample.request), home.rooms)
        for room in sorted(home.rooms, key=lambda room: room not in asked):
            devices = home.rooms[room]
            # Blender remembers by its id whether a panel is open, so a named room has another.
            key = f"housewright_room_{room in asked}_{room}"
            header, body = self.layout.panel(key, default_closed=room not in asked)
            name = "No room" if room == NO_ROOM else room
            icon: Any = "LAYER_ACTIVE" if room in asked else "BLANK1"
            header.label(text=f"{name} ({len(devices)})", icon=icon, translate=False)
            for name, device in devices.items() if body else ():
                own = [each for each in commands if (each.room, each.device) == (room, name)]
                paragraph(
                    body, context, _described(name, device, own), "FORWARD" if own else "BLANK1"
                )


class VIEW3D_PT_housewright_home_agent(HomePanel):
    bl_label = "Agent"

    def draw(self, context: Any) -> None:
        agent_fields(self.layout).prop(state().home, "max_turns")
        run_row(self.layout, context, "housewright.home_run")


class ResultPanel(HomePanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return state().track == "home" and bool((card := home_cache.card()) and card.result)


class VIEW3D_PT_housewright_home_result(ResultPanel):
    bl_label = "Result"

    def draw(self, context: Any) -> None:
        layout, result = self.layout, home_cache.card().result
        is_right = result.status == "passed"
        reward = f"{result.reward or 0:.2f} of {sum(WEIGHTS.values()):g}"
        headline = f"{'Exact match' if is_right else 'No match'}, reward {reward}"
        layout.label(text=headline, icon="CHECKMARK" if is_right else "CANCEL")
        if str(result.ending) not in ("executed", "answered"):
            field(layout, "Ended", str(result.ending).replace("_", " "))
        for title, own, others in (
            ("Commands", result.commands, result.gold),
            ("Gold", result.gold, result.commands),
        ):
            box = layout.box().column(align=True)
            box.label(text=title if own else f"{title}: none")
            for command, is_matched in matched(own[:MOST_CALLS], others):
                row = box.column()
                row.alert = not is_matched
                paragraph(row, context, command, "CHECKMARK" if is_matched else "X")
        if kinds := dict.fromkeys(each.kind.replace("_", " ") for each in result.mistakes):
            paragraph(layout, context, f"Mistakes: {', '.join(kinds)}.")
        for each in result.contradictions:
            paragraph(layout, context, f"The gold contradicts the home. {each.message}", "ERROR")


class VIEW3D_PT_housewright_home_calls(ResultPanel):
    bl_label = "Tool Calls"
    bl_parent_id = "VIEW3D_PT_housewright_home_result"

    def draw(self, context: Any) -> None:
        layout, shown = self.layout, 0
        for number, turn in enumerate(home_cache.card().result.turns, 1):
            if turn.text or not turn.calls:
                paragraph(layout, context, f"{number}. {_short(turn.text) or '(An empty reply.)'}")
            for call in turn.calls:
                if (shown := shown + 1) > MOST_CALLS:
                    layout.label(text="The run's report has the rest.")
                    return
                header, body = layout.panel(f"housewright_call_{shown}", default_closed=True)
                header.alert = "error" in call.result
                header.label(text=f"{number}. {call.name[:LONGEST]}", translate=False)
                if body:
                    paragraph(body, context, _short(call.arguments), "FORWARD")
                    paragraph(body, context, _short(call.result), "BACK")


def _described(name: str, device: Device, commands: list[Command]) -> str:
    """As the agent's commands leave it."""
    power, values = (
        device.state,
        {key: each.get("value") for key, each in device.attributes.items()},
    )
    for command in (each for each in commands if each.method in device.methods):
        power = STATE_AFTER.get(command.method, power)
        if (key := command.method.removeprefix("set_")) in values:
            values[key] = command.value
    settings = (f"{key} {value}" for key, value in values.items())
    return _short(f"{name}: {', '.join(filter(None, [power, *settings]))}")


def _short(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value).replace('"', "")
    text = text.encode(errors="replace").decode().replace("\0", " ")
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}…"


CLASSES = (
    VIEW3D_PT_housewright_home_sample,
    VIEW3D_PT_housewright_home_agent,
    VIEW3D_PT_housewright_home_result,
    VIEW3D_PT_housewright_home_calls,
    VIEW3D_PT_housewright_home_rooms,
)
