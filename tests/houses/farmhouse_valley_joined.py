"""An L-shaped farmhouse, 11 x 6 m with a 6 x 4.8 m wing whose 9:12 roof joins in two valleys.
Each row of timbers is one mesh of several boxes, straight in the scene's root."""

from collections import defaultdict
from math import ceil, hypot, sqrt

import bmesh
import bpy

MAIN, SPAN, WING = 11.0, 6.0, 4.8
MID, T, WALL = SPAN / 2, 0.038, 0.140
PIER, GIRT, DECK = 0.35, 0.585, 0.769
PLATE = DECK + 2.6
SLOPE, TAIL, SEAT = 0.75, 0.35, 0.05
RAFTER_PLUMB = 0.140 * hypot(1, SLOPE)
VALLEY_WIDE = 0.089
CHEEK = VALLEY_WIDE / sqrt(2)
QUADS = ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))
rows = defaultdict(list)


def along_x(u, v, z):
    return (u, v, z)


def along_y(u, v, z):
    return (v, u, z)


def add(row, axes, us, vs, zs):
    rows[row].append([axes(u, v, z) for u in us for v in vs for z in zs])


def around(centre, width=T):
    return (centre - width / 2, centre + width / 2)


def layout(start, end, step):
    bays = ceil((end - start - T) / step)
    return [start + T / 2 + (end - start - T) * i / bays for i in range(bays + 1)]


def girder(row, axes, start, end, v):
    add(row, axes, (start, end), (v, v + WALL), (PIER, GIRT))
    for u in layout(start + 0.051, end - 0.051, 2.0):
        add("Posts", axes, around(u, WALL), (v, v + WALL), (0, PIER))


# Floors: 2x8 at 400 mm, clear span 2.79 m. They run along Y in the house and along X in the wing.
for v, row in ((0, "Sills"), (MID - WALL / 2, "CenterBeams"), (SPAN - WALL, "Sills")):
    girder(f"Main_{row}", along_x, 0, MAIN, v)
    girder(f"Wing_{row}", along_y, -WING, 0, v)
for part, axes, start, end in (("Main", along_x, 0, MAIN), ("Wing", along_y, -WING, 0)):
    for v in (0, SPAN - T):
        add(f"{part}_Rims", axes, (start, end), (v, v + T), (GIRT, DECK))
    for u in layout(start, end, 0.406):
        add(f"{part}_Floor_Joists", axes, around(u), (T, SPAN - T), (GIRT, DECK))
for axes, u in ((along_x, 0), (along_x, MAIN - WALL), (along_y, -WING)):
    for vs in ((WALL, MID - WALL / 2), (MID + WALL / 2, SPAN - WALL)):
        add("End_Sills", axes, (u, u + WALL), vs, (PIER, GIRT))
        for v in (vs[0], vs[1] - WALL):
            add("Posts", axes, (u, u + WALL), (v, v + WALL), (0, PIER))


def wall(side, axes, start, end, v, holes=()):
    """Holes are (centre, width, height of the window board or 0 for a door)."""
    vs, low, high, head = (v, v + WALL), DECK + T, PLATE - 2 * T, DECK + 2.08
    for z in (DECK, high, high + T):
        add(f"{side}_Plates", axes, (start, end), vs, (z, z + T))
    for u in layout(start, end, 0.406):
        hole = next((h for h in holes if abs(u - h[0]) < h[1] / 2 + 2.5 * T), None)
        if hole is None:
            add(f"{side}_Studs", axes, around(u), vs, (low, high))
        elif abs(u - hole[0]) < (hole[1] - T) / 2:
            add(f"{side}_Cripples", axes, around(u), vs, (head + 0.235, high))
            if hole[2]:
                add(f"{side}_Cripples", axes, around(u), vs, (low, DECK + hole[2] - T))
    for centre, width, board in holes:
        add(f"{side}_Headers", axes, around(centre, width + 2 * T), vs, (head, head + 0.235))
        for s in (-1, 1):
            add(f"{side}_Trimmers", axes, around(centre + s * (width + T) / 2), vs, (low, head))
            add(f"{side}_Kings", axes, around(centre + s * (width + 3 * T) / 2), vs, (low, high))
        if board:
            zs = (DECK + board - T, DECK + board)
            add(f"{side}_Window_Sills", axes, around(centre, width), vs, zs)


wall("South", along_x, 0, MAIN, 0, [(3.0, 1.6, 0), (7.2, 0.9, 0), (9.4, 1.1, 0.9)])
wall("North", along_x, 0, MAIN, SPAN - WALL, [(2.2, 1.1, 0.9), (8.4, 1.1, 0.9)])
wall("West", along_y, WALL, SPAN - WALL, 0, [(MID, 1.1, 0.9)])
wall("East", along_y, WALL, SPAN - WALL, MAIN - WALL, [(MID, 1.1, 0.9)])
wall("Wing_West", along_y, -WING, 0, 0)
wall("Wing_East", along_y, -WING, 0, SPAN - WALL, [(-2.4, 1.1, 0.9)])
wall("Wing_South", along_x, WALL, SPAN - WALL, -WING, [(MID, 1.5, 0.7)])


def roof_z(run):
    """The top of the rafters, `run` metres in from the outside of the wall."""
    return PLATE + RAFTER_PLUMB + (run - SEAT) * SLOPE


def rafter(row, axes, u, far_side, foot):
    """A 2x6 from the ridge down to foot(u): a plumb cut at the eave, a cheek cut at a valley."""
    if max(foot(edge) for edge in around(u)) > MID - 0.25:
        return
    ends = [(edge, run) for edge in around(u) for run in (foot(edge), MID - T / 2)]
    flip = (lambda run: SPAN - run) if far_side else (lambda run: run)
    drops = (RAFTER_PLUMB, 0)
    rows[row].append([axes(e, flip(run), roof_z(run) - d) for e, run in ends for d in drops])


# Roof: 2x6 rafters at 610 mm, span 2.9 m, tied by 2x8 ceiling joists, span 5.72 m.
main_grid, wing_grid = layout(0, MAIN, 0.61), [T / 2 - WING + 0.6 * i for i in range(13)]
for x in main_grid:
    rafter("North_Rafters", along_x, x, True, lambda _: -TAIL)
    row = "Main_Valley_Jack_Rafters" if x < SPAN + TAIL else "South_Rafters"
    rafter(row, along_x, x, False, lambda u: max(-TAIL, MID - abs(u - MID) + CHEEK))
for y in wing_grid:
    for side in ("West", "East"):
        row = f"Wing_{side}_Jack_Rafters" if y > -TAIL else f"Wing_{side}_Rafters"
        rafter(row, along_y, y, side == "East", lambda u: max(-TAIL, u + CHEEK))
ridge_zs = (roof_z(MID) - 0.235, roof_z(MID))
add("Ridges", along_x, (0, MAIN), around(MID), ridge_zs)
add("Ridges", along_y, (-WING, MID - T / 2), around(MID), ridge_zs)
for zs in ((0, PIER), (GIRT, ridge_zs[0])):  # under the heads of the valleys
    add("Posts", along_x, around(MID, WALL), around(MID, WALL), zs)
valley_plumb = 0.235 * hypot(1, SLOPE / sqrt(2))
for s, foot in ((-1, 0), (1, -TAIL)):
    corners = [(run, k * CHEEK / 2) for run in (foot, MID - 0.05) for k in (-1, 1)]
    plan = [(MID + s * (MID - run + k), run + k, roof_z(run)) for run, k in corners]
    rows["Valleys"].append([(x, y, z - d) for x, y, z in plan for d in (valley_plumb, 0)])
for part, axes, grid in (("Main", along_x, main_grid[1:-1]), ("Wing", along_y, wing_grid[1:8])):
    for u in grid:
        zs = (PLATE, PLATE + 0.184)
        add(f"{part}_Ceiling_Joists", axes, around(u + T), (0.065, SPAN - 0.065), zs)
for side, axes, u in (("East", along_x, MAIN - 0.089), ("Wing", along_y, -WING)):
    for v in layout(0, SPAN, 0.61)[1:-1]:
        top = min(roof_z(min(v, SPAN - v)) - RAFTER_PLUMB, ridge_zs[0])
        add(f"{side}_Gable_Studs", axes, (u, u + 0.089), around(v), (PLATE, top))

for name, boxes in rows.items():
    bm = bmesh.new()
    for box in boxes:
        verts = [bm.verts.new(point) for point in box]
        for quad in QUADS:
            bm.faces.new([verts[i] for i in quad])
    bmesh.ops.recalc_face_normals(bm, faces=bm.faces)
    if name == "Wing_Floor_Joists":  # every face of this row keeps its own four vertices
        bmesh.ops.split_edges(bm, edges=bm.edges)
    mesh = bpy.data.meshes.new(name)
    bm.to_mesh(mesh)
    bm.free()
    bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))
