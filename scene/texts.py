"""An attempt's code in the Text Editor."""

import bpy

MARK = "housewright_code"


def show(name: str, code: str, line: int | None, open_editor: bool) -> None:
    """A block that the user has edited since it was loaded is never written over."""
    text = next(
        (text for text in bpy.data.texts if text.get(MARK) and text.as_string() == code), None
    )
    if text is None:
        text = bpy.data.texts.new(name)
        text.from_string(code)
        text[MARK] = True
    row = min((line or 1) - 1, len(text.lines) - 1)
    text.select_set(row, 0, row, -1 if line else 0)
    bpy.context.scene.housewright.text = text

    windows = bpy.context.window_manager.windows
    editors = [
        area for window in windows for area in window.screen.areas if area.type == "TEXT_EDITOR"
    ]
    if not editors and open_editor and not bpy.app.background:
        bpy.ops.wm.window_new()
        editors = [windows[-1].screen.areas[0]]
        editors[0].type = "TEXT_EDITOR"
    for editor in editors[:1]:
        editor.spaces.active.text, editor.spaces.active.top = text, max(row - 8, 0)
        editor.spaces.active.show_line_numbers = True
