import pytest
from frames import box, frame, stick
from housewright.validation.frame.paper.members import named_members
from housewright.validation.frame.roles import Role, named_roles
from housewright.validation.frame.structure import Structure
from housewright.validation.frame.thresholds import Limits
from hypothesis import given
from hypothesis import strategies as st

NAMES = {
    Role.SILL: "Sill_Plate sill.001 MUDSILL Sills#2 SillBeam_N",
    Role.POST: "King_Post BeamPost_3 cornerpost Foundation_Post",
    Role.FOUNDATION: "Foundation_Wall foundationwall",
    Role.BEAM: "CenterBeam center_beam_2 CENTREBEAM centerbeam1",
    Role.RIM: "Rim_Joist rimboard RIM_N Main_Rims",
    Role.JOIST: "floorjoist3 Joist.001 CeilingJoists_Back#4 JOISTS jOiSt_1 Joist_Header",
    Role.PLATE: "TopPlate doubletopplate Plate_2",
    Role.STUD: "GableStud Jack_Stud kitchenstud STUD",
    Role.KING: "King_Stud kingstud South_Kings",
    Role.TRIMMER: "Trimmer_2 trimmerstud",
    Role.HIP: "Hip_Rafter hiprafter Hip.004",
    Role.VALLEY: "Valley_Rafter Valleys",
    Role.RAFTER: "Hip_Jack_Rafter Raf_L_03 RafL valleyjackrafter Hip_Jack FlyRafter Hip_Roof_Rafter Rafter_HipEnd_2",
    Role.RIDGE: "RidgeBeam ridgeboard Ridge",
    Role.COLLAR: "Collar_Tie Rafter_Tie",
    Role.LOOKOUT: "Lookout_1 Rafter_Tail Outrigger_2",
    None: (
        "Perimeter_Beam Blocking_4 Bridging Bridge Decking Template Shiplap Trim Study Craft "
        "Joist_Blocking Cube Plate_Tread Post_Railing Stud_Balusters Rafter_Web Joist_Strongback"
    ),
}


@pytest.mark.parametrize(
    ("name", "role"), [(name, role) for role, names in NAMES.items() for name in names.split()]
)
def test_a_name_gives_its_role(name, role):
    assert (named_roles(name) or [None])[0] == role


@pytest.mark.parametrize(
    ("member", "role"),
    [
        (box("Post_Sill_3", (0, 0.14), (0, 0.14), (0, 0.4)), Role.POST),
        (box("Sill_On_Post", (0, 4), (0, 0.14), (0, 0.2)), Role.SILL),
        (box("Trimmer_Joist", (0, 4), (0, 0.04), (0, 0.2)), Role.JOIST),
        (box("Rafter_Plate", (0, 4), (0, 0.14), (0, 0.04)), Role.PLATE),
        (box("Stud_FireBlock", (0, 0.36), (0, 0.089), (0, 0.038)), Role.NONE),
        (box("Stud_Noggin", (0, 0.368), (0, 0.14), (0, 0.038)), Role.NONE),
        (box("Stud_FireStop", (0, 0.1), (0, 0.089), (0, 0.038)), Role.NONE),
        (box("Post_Block", (0, 0.3), (0, 0.3), (0, 0.1)), Role.POST),
        (box("Trimmer_Door", (0, 0.038), (0, 0.089), (0, 2)), Role.TRIMMER),
        (box("Trimmer_Stair", (0, 4), (0, 0.038), (0, 0.235)), Role.JOIST),
        (stick("Trimmer_Dormer", (0, 0, 0), (3, 0, 2)), Role.RAFTER),
        (box("Stud_Block_A", (0, 0.038), (0, 0.089), (0, 2.4)), Role.STUD),
        (box("Rafter_Fascia", (0, 6), (0, 0.038), (0, 0.184)), Role.NONE),
        (stick("Post_Knee_Brace", (0, 0, 0), (1, 0, 1)), Role.NONE),
        (stick("Cripple_Rafter", (0, 0, 0), (2, 0, 1)), Role.RAFTER),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_the_pose_decides_between_two_keywords(member, role):
    assert named_members(Structure(frame(member), Limits())).roles[0] == role


@given(st.text())
def test_blenders_suffix_changes_no_role(name):
    assert named_roles(f"{name}.001") == named_roles(name)
