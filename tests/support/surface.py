"""What users may rely on, read from the running product.

Each promise is one line, worded so that adding to the product only adds lines.
"""

import argparse
import dataclasses
import inspect
import re
from pathlib import PurePath

import housewright
from housewright import api
from housewright.cli.main import parser as whole_parser
from places import ROOT
from servers import running

# Buttons that make sense only in the sidebar, and variables that only we and our tests set.
PRIVATE_OPERATORS = {
    *("cancel_setup", "consent", "copy_feedback", "copy_prompt", "isolate", "open_view"),
    *("place_views", "run_clipboard", "run_text", "select_member", "show_example", "step_finding"),
    *("setup", "setup_from_folder", "setup_validator", "home_step"),
    *("adopt", "load_episode", "play", "show_code"),
}
PRIVATE_VARIABLES = {"HOUSEWRIGHT_WORKER_PASS", "HOUSEWRIGHT_WORKER_LIBRARIES"}
PUBLIC_ATTRIBUTES = {"RuleSet": ("name", "settings")}
PRIVATE_ATTRIBUTES = {
    *("Task.footprint", "Summary.is_ours", "Summary.outcome", "LayoutCase.digest"),
    *("Batch.agents", "Batch.earlier"),
}
_FILE_DIALOG = re.compile(r"rna_type|filter_\w+|check_existing")


def commands(parser=None, name="housewright"):
    """Each command's whole name, and its parser."""
    parser = parser or whole_parser()
    groups = [each for each in parser._actions if isinstance(each, argparse._SubParsersAction)]
    if not groups:
        yield name, parser
    for group in groups:
        for word, inner in group.choices.items():
            yield from commands(inner, f"{name} {word}")


def flags(parser):
    return {
        flag: each
        for each in parser._actions
        for flag in each.option_strings
        if each.dest != "help"
    }


def operators():
    """The public ones, each with its properties' defaults."""
    import bpy

    housewright.register()
    try:
        return {
            name: {
                each.identifier: each.default
                for each in getattr(bpy.ops.housewright, name).get_rna_type().properties
                if not _FILE_DIALOG.fullmatch(each.identifier)
            }
            for name in set(dir(bpy.ops.housewright)) - PRIVATE_OPERATORS
        }
    finally:
        housewright.unregister()


def variables():
    packages = [each.parent for each in ROOT.glob("*/__init__.py")]
    source = "".join(file.read_text("utf-8") for each in packages for file in each.rglob("*.py"))
    return set(re.findall(r'"((?:HOUSEWRIGHT|DREAMHOUSE)_[A-Z\d_]+)"', source)) - PRIVATE_VARIABLES


def openapi(folder):
    with running(folder) as server:
        return server.get("/openapi.json").json()


def promises(schema, public_operators):
    return sorted(
        {
            *_python(),
            *_command_line(),
            *_http(schema),
            *(f"variable {name}" for name in variables()),
            *(f"operator {name}" for name in public_operators),
            *(
                f"operator {name} takes {key}={default!r}"
                for name, defaults in public_operators.items()
                for key, default in defaults.items()
            ),
        }
    )


def attributes(kind):
    if chosen := PUBLIC_ATTRIBUTES.get(kind.__name__):
        return [name for name in _attributes(kind) if name in chosen]
    return _attributes(kind)


def _attributes(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else []
    properties = [name for name, each in vars(kind).items() if isinstance(each, property)]
    names = [*getattr(kind, "model_fields", ()), *(each.name for each in fields), *properties]
    return [
        name
        for name in names
        if name[0] != "_" and f"{kind.__name__}.{name}" not in PRIVATE_ATTRIBUTES
    ]


def _python():
    for name in api.__all__:
        if inspect.isclass(thing := getattr(api, name)):
            yield f"api.{name} is a class"
            yield from (f"api.{name} has {each}" for each in attributes(thing))
            continue
        signature = inspect.signature(thing)
        parameters = signature.parameters.values()
        yield f"api.{name} needs ({', '.join(p.name for p in parameters if p.default is p.empty)})"
        returned = re.sub(r"\w+\.", "", inspect.formatannotation(signature.return_annotation))
        yield f"api.{name} returns {returned}"
        for place, each in enumerate(parameters, 1):
            default = "" if each.default is each.empty else f"={_shown(each.default)}"
            yield f"api.{name} takes {each.name}{default}"
            if each.kind != each.KEYWORD_ONLY:
                yield f"api.{name} takes {each.name} in place {place}"


def _command_line():
    for name, parser in commands():
        needed = [
            (each.option_strings or [each.metavar or each.dest])[-1]
            for each in parser._actions
            if each.required
        ]
        yield f"{name} needs ({', '.join(needed)})"
        for flag, action in flags(parser).items():
            value = "" if action.nargs == 0 else f"={_shown(action.default)}"
            yield f"{name} takes {flag}{value}"
            yield from (f"{name} takes {flag} {choice}" for choice in action.choices or ())


def _http(schema):
    def fields(body):
        found = body.get("content", {}).get("application/json", {}).get("schema", {})
        return schema["components"]["schemas"].get(found.get("$ref", "").rpartition("/")[2], found)

    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            name, asked = f"{method.upper()} {path}", fields(route.get("requestBody", {}))
            yield f"{name} needs ({', '.join(asked.get('required', ()))})"
            yield from (f"{name} takes {key}" for key in asked.get("properties", ()))
            given = fields(route["responses"]["200"]).get("properties", ())
            yield from (f"{name} gives {key}" for key in given)


def _shown(default):
    return repr(default.as_posix() if isinstance(default, PurePath) else default)
