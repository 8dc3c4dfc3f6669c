"""Housewright: tests how well AI agents build houses. Importable without Blender."""


def register() -> None:
    from . import addon

    addon.register()


def unregister() -> None:
    from . import addon

    addon.unregister()
