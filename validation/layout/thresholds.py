"""Every figure that a plan is held to. docs/layout.md gives the reasons."""

from fractions import Fraction

RULES_VERSION = 1

# Points of 100, and the least total of each band: those of the evaluator that this track replaces.
WEIGHTS = {"room_count": 30, "room_presence": 20, "adjacency": 30, "min_area": 10, "max_area": 10}
BANDS = {"Excellent": 90, "Good": 80, "Acceptable": 70, "Insufficient": 0}
ONE_OFF = Fraction(1, 2)  # the credit for one room too many or too few

SHARED_WALL = 0.8  # m that adjacent rooms share; ours: room for a door
THICKEST_WALL = 0.3  # m between adjacent rooms; ours
MOST_SKEW = 15.0  # degrees between the two faces of one wall; ours
STANDING_ROOM = 0.5  # m across; ours: floor that is narrower holds nobody

HABITABLE_AREA = 6.5  # m²; IRC R304.1
HABITABLE_WIDTH = 2.13  # m; IRC R304.2
NARROWEST_DOOR = 0.6  # m of wall; ours: a 24 in leaf
OPEN_AIR = 0.9  # m; ours: a narrower slot between rooms is not outdoors
COURTYARD = 3.0  # m across; ours: a smaller enclosed void is not outdoors

# What rounding does to a plan that is turned, or held in Blender's 32-bit floats.
LENGTH_NOISE = 1e-4  # m
AREA_NOISE = 5e-4  # m²
OVERLAP_NOISE = 0.005  # m deep
