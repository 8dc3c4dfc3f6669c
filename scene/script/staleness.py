"""Decides, from its text, whether a script could notice that the scene is not being updated."""

import ast

# What an update of the view layer refreshes, and ways to reach such values unseen.
REFRESHED = {
    *("matrix_world", "matrix_local", "dimensions", "bound_box", "convert_space", "depsgraph"),
    *("ray_cast", "closest_point_on_mesh", "evaluated_get", "new_from_object"),
    *("driver_add", "keyframe_insert", "path_resolve", "foreach_get", "visible_get"),
}
# An override also changes what the operators act on.
DYNAMIC = {"temp_override", "getattr", "setattr", "eval", "exec", "attrgetter", "__getattribute__"}


def could_notice(tree: ast.Module) -> bool:
    harmless = {target for node in ast.walk(tree) for target in _sizing_a_new_cube(node)}
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Attribute)
            and node.attr in REFRESHED | DYNAMIC
            and node not in harmless
        ):
            return True
        if isinstance(node, ast.Name) and node.id in DYNAMIC:
            return True
    return False


def _sizing_a_new_cube(node: ast.AST) -> list[ast.expr]:
    """The targets of `cube.dimensions = …` straight after adding it, which need no update."""
    found: list[ast.expr] = []
    body = getattr(node, "body", None)
    cube: set[str] = set()  # the expressions that stand for the cube just added
    for statement in body if isinstance(body, list) else []:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(attr="primitive_cube_add"))):
                cube = {"bpy.context.object", "bpy.context.active_object"}
            case ast.Assign([ast.Name(name)], ast.Attribute() as value) if (
                ast.unparse(value) in cube
            ):
                cube.add(name)
            case ast.Assign([ast.Attribute(owner, attribute) as target]) if (
                ast.unparse(owner) in cube
            ):
                if attribute == "dimensions":
                    found.append(target)
                elif attribute not in ("name", "location", "rotation_euler", "scale"):
                    cube = set()
            case _:
                cube = set()
    return found
