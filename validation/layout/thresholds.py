"""Every figure that a plan is held to. docs/layout.md gives the reasons."""

from fractions import Fraction

RULES_VERSION = 2

# Points of 100, and the least total of each band: those of the evaluator that this track replaces.
WEIGHTS = {"room_count": 30, "room_presence": 20, "adjacency": 30, "min_area": 10, "max_area": 10}
BANDS = {"Excellent": 90, "Good": 80, "Acceptable": 70, "Insufficient": 0}
UNLIVABLE = BANDS["Acceptable"] - 1  # the most for a plan that no one could live in
ONE_OFF = Fraction(1, 2)  # the credit for one room too many or too few

SHARED_WALL = 0.8  # m that adjacent rooms share; ours: room for a door
THICKEST_WALL = 0.3  # m between adjacent rooms; ours
MOST_SKEW = 15.0  # degrees between the two faces of one wall; ours
STANDING_ROOM = 0.5  # m across; ours: floor that is narrower holds nobody

HABITABLE_AREA = 6.5  # m²; IRC R304.1
HABITABLE_WIDTH = 2.13  # m; IRC R304.2
PASSAGE_WIDTH = 0.9  # m, of a hall or a stair; IRC R311.6 and R311.7.1
WALKABLE = 0.75  # m; ours: a room that is too narrow to count may still be walked through
# m that rooms of other types need; ours. Those not listed need a door's width.
WIDTHS = {"Garage": 2.4, "Gym": 2.13, "Kitchen": 1.5, "Bar": 1.5, "Bathroom": 1.2, "Toilet": 0.8}
WIDTHS |= dict.fromkeys(("Hallway", "Entry", "Stairs", "Laundry"), PASSAGE_WIDTH)
WIDTHS |= dict.fromkeys(("Balcony", "Porch", "Garden"), PASSAGE_WIDTH)
WIDE_SHARE = 2 / 3  # of a room's floor has that width; ours: the rest may be a nook
SLENDER, AMPLE_WIDTH = 4, 3.0  # ours: a room is at most 4 times as long as wide, or is 3 m wide
STAIR_AREA = 2.0  # m² that a stair's two rooms have in common; ours
NARROWEST_DOOR = 0.6  # m of wall; ours: a 24 in leaf
OPEN_AIR = 0.9  # m; ours: a narrower slot between rooms is not outdoors
COURTYARD = 3.0  # m across; ours: a smaller enclosed void is not outdoors

MOST_NEIGHBOURS = 1000  # pairs of rooms that touch; 200 rooms side by side have under 800

# What rounding does to a plan that is turned, or held in Blender's 32-bit floats.
LENGTH_NOISE = 1e-4  # m
AREA_NOISE = 5e-4  # m²
OVERLAP_NOISE = 0.005  # m deep
