"""Housewright: tests how well AI agents build houses. Importable without Blender."""


def register() -> None:
    from . import operators, panels
    from .scene import command, preferences, properties

    def main(arguments: list[str]) -> int:
        from .cli import main  # not while Blender starts

        return main.main(arguments)

    preferences.register()
    properties.register()
    operators.register()
    panels.register()
    command.register(main, unregister)


def unregister() -> None:
    from . import operators, panels
    from .scene import command, preferences, properties

    command.unregister()
    panels.unregister()
    operators.unregister()
    properties.unregister()
    preferences.unregister()
