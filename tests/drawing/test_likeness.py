import io
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from frames import adding, at, box, frame, stick
from housewright.builder.framing import frame_house
from housewright.builder.house import SPACINGS, Openings
from housewright.builder.timbers import as_frame
from housewright.drawing.camera import CAMERAS, NOTE_KEY, Camera
from housewright.drawing.likeness import Outlines
from housewright.drawing.outline import Wireframe
from housewright.drawing.silhouette import true_scale
from housewright.drawing.views import draw_views
from housewright.taskpack.frame.generated import HOUSES, STARTER
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo
from places import ROOT

PUBLISHED = ROOT.parent / "shared" / "references"


def gabled(width=10, depth=6, eaves=3, rise=3, spacing=0.4, ridge_at=0.5):
    """A bare frame whose ridge runs along X."""
    ridge, members = (depth * ridge_at, eaves + rise), []
    for y in (0, depth):
        members += [box(f"Plate{y}_{z}", (0, width), at(y), at(z)) for z in (0, eaves)]
        for x in np.linspace(0, width, round(width / spacing) + 1):
            members.append(box(f"Stud{x}_{y}", at(x), at(y), (0, eaves)))
            members.append(stick(f"Rafter{x}_{y}", (x, y, eaves), (x, *ridge), depth=0.05))
    return frame(*members, *(box(f"Sill{x}", at(x), (0, depth), at(0)) for x in (0, width)))


def turned(house, quarters):
    """Anticlockwise, seen from above."""
    turn = np.linalg.matrix_power(np.array([(0, 1, 0), (-1, 0, 0), (0, 0, 1.0)]), quarters)
    return Frame(
        house.names, Boxes(house.boxes.centres @ turn, house.boxes.axes @ turn, house.boxes.half)
    )


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def gable_end(paper="white", ink="sienna", mode="RGB", scale=40, margin=50):
    """The clad end of `gabled()`, drawn without our rasteriser."""
    picture = Image.new(mode, (6 * scale + 2 * margin, 6 * scale + 2 * margin), paper)
    corners = np.array([(0, 6), (0, 3), (3, 0), (6, 3), (6, 6)]) * scale + margin
    ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), ink)
    return picture


def noisy(picture):
    pixels = np.asarray(picture, float)
    pixels = pixels + np.random.default_rng(0).normal(0, 6, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def bordered():
    picture = Image.new("RGBA", (370, 350), "white")
    picture.paste(gable_end((0, 0, 0, 0), "white", "RGBA"), (5, 5))
    return picture


def captioned():
    picture = Image.new("RGB", (1200, 900), "white")
    picture.paste(gable_end(), (700, 100))
    ImageDraw.Draw(picture).text((20, 860), "Left elevation", "black")
    return picture


@cache
def references():
    return Outlines(draw_views(gabled()), footprint=(10, 6))


def test_the_score_follows_the_formula():
    # At one area, a 2:1 and a 9:8 rectangle share 3/4 of it. The overlap is 0.75 / 1.25.
    views = draw_views(frame(box("Block", (0, 8), (0, 4), (0, 4))), views=["front", "left"])
    likeness = Outlines(views).likeness(frame(box("Block", (0, 4.5), (0, 4), (0, 4))))
    assert likeness.views == pytest.approx({"front": 2 * 0.6 - 1, "left": 1}, abs=0.02)
    assert likeness.score == pytest.approx((0.6 + 0.2) / 2, abs=0.02)


def test_the_roofline_is_measured_in_degrees():
    steep, low = (Wireframe(gabled(rise=rise)).outline(CAMERAS["left"]) for rise in (3, 3**0.5))
    assert steep.roofline[[5, -6]] == pytest.approx([45, -45], abs=2)
    assert steep.roof_error(low) == pytest.approx(45 - 30, abs=2)


def test_the_hint_places_what_is_missing():
    whole = frame(box("Block", (0, 10), (0, 6), (0, 6)))
    undercut = frame(box("Upper", (0, 10), (0, 6), (3, 6)), box("Lower", (0, 6), (0, 6), (0, 3)))
    hint = Outlines(draw_views(whole, views=["front"])).likeness(undercut).hint
    assert hint == "From the front, the house falls short of the reference at the lower right."


@pytest.mark.parametrize("spacing", [0.3, 0.6, 1.2])
def test_spacing_does_not_matter(spacing):
    likeness = references().likeness(gabled(spacing=spacing))
    assert likeness.score > 0.93 and likeness.alike and not likeness.hint


@pytest.mark.parametrize(
    ("house", "hint"),
    [
        (gabled(eaves=6), "about 50% too high for its width"),
        (gabled(rise=1.2), "30% too low for its width, and .* about 20° .* about 45°"),
        (gabled(width=15), "From the (front|back), the house is about 35% too low"),
        (gabled(ridge_at=0.25), "roofline (rises .* falls|falls .* rises)"),
        (adding(gabled(), box("Parapet", (0, 10), (0, 6), (5.9, 6)), *(box(f"Wall{y}", (0, 10), at(y), (3, 6)) for y in (0, 6))), "roofline is level where the reference's .* 45°"),
        (gabled(5, 3, 1.5, 1.5), "only 2[56]% of the task's footprint"),
        (adding(gabled(5, 3, 1.5, 1.5), box("A", (0, 10), at(0), at(0)), box("B", at(0), (0, 6), at(0))), "only 2[56]%"),
        (turned(gabled(), 1), "a quarter turn"),
        (gabled(depth=0.05), "From the (left|right), the members enclose no house"),
        (adding(gabled(), box("Wing", (0, 4), (-5, 0), (0, 3))), "From the (left|right), .* too low"),
    ],
    ids=["storey", "pitch", "length", "saltbox", "flat roof", "doll's house", "doll's house with sticks", "turned", "cut-out", "wing"],
)  # fmt: skip
def test_another_massing_is_unlike_and_the_hint_says_how(house, hint):
    likeness = references().likeness(house)
    assert not likeness.alike and likeness.score < likeness.threshold
    assert re.search(hint, likeness.hint)


@pytest.mark.parametrize(
    ("quarters", "cure"), [(1, "turn clockwise"), (2, "half turn"), (3, "turn anticlockwise")]
)
def test_the_hint_turns_the_house_back(quarters, cure):
    lean_to = gabled(ridge_at=0.02)
    assert cure in Outlines(draw_views(lean_to)).likeness(turned(lean_to, quarters)).hint


@pytest.mark.parametrize("x", [(1000, 1001), (-500, 500)])
def test_a_far_stray_member_is_ignored(x):
    assert references().likeness(adding(gabled(), box("Stray", x, at(3), at(1)))).score > 0.93


@pytest.mark.parametrize(
    "stray", [(at(5), at(3), (0, 6)), ((0, 10), at(3), at(6))], ids=["mast", "floating ridge"]
)
def test_a_stick_at_the_right_height_is_no_roof(stray):
    low = gabled(rise=1.2)
    with_stick = references().likeness(adding(low, box("Stray", *stray)))
    assert with_stick.score < references().likeness(low).score + 0.05


def test_starter_houses_rebuilt_are_alike_and_likest_to_their_own_views():
    styles = STARTER.styles()
    names = {styles[name]: name for name in np.random.default_rng(0).permutation(list(HOUSES))}
    houses = [HOUSES[name] for name in list(names.values())[:6]]
    views = [
        Outlines(draw_views(as_frame(frame_house(house))), house.footprint) for house in houses
    ]
    for number, house in enumerate(houses):
        other = replace(
            house, spacing=SPACINGS[house.spacing == SPACINGS[0]], openings=Openings(4.1, 1.6)
        )
        rebuilt = as_frame(frame_house(other))
        scores = [each.likeness(rebuilt).score for each in views]
        assert np.argmax(scores) == number and max(scores) > 0.85


def test_nothing_and_one_stick_score_zero():
    for house in (
        Frame((), Boxes.upright(np.zeros((0, 3)), (1, 1, 1))),
        frame(box("Stud", at(0), at(0), (0, 3))),
    ):
        assert references().likeness(house).score == 0


FILES = {
    "black": lambda: saved(gable_end("black")),
    "pale on white": lambda: saved(gable_end(ink=(238, 238, 230))),
    "transparent": lambda: saved(gable_end((0, 0, 0, 0), "black", "RGBA")),
    "bordered": lambda: saved(bordered()),
    "palette": lambda: saved(gable_end(0, 1, "P"), transparency=0, bits=1),
    "grey": lambda: saved(gable_end(200, 90, "L")),
    "one bit": lambda: saved(gable_end(1, 0, "1")),
    "16 bits": lambda: saved(Image.fromarray(np.asarray(gable_end(200, 90, "L"), np.uint16) * 257)),
    "noisy": lambda: saved(noisy(gable_end("skyblue"))),
    "noisy grey": lambda: saved(noisy(gable_end(200, 90, "L"))),
    "JPEG": lambda: saved(gable_end(), "JPEG"),
    "no margin": lambda: saved(gable_end(margin=0)),
    "transparent, no margin": lambda: saved(gable_end((0, 0, 0, 0), "black", "RGBA", margin=0)),
    "small": lambda: saved(gable_end(scale=10, margin=3)),
    "large": lambda: saved(gable_end(255, 0, "L", scale=450)),
    "captioned": lambda: saved(captioned()),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_clad_house_is_read_from_any_file(kind, tmp_path):
    (file := tmp_path / "left.png").write_bytes(FILES[kind]())
    clad = Outlines({"left": file})
    assert not clad.warnings and clad.likeness(gabled()).score > 0.92


def test_the_true_scale_ignores_a_border(tmp_path):
    bordered().save(tmp_path / "left.png")
    size, anchor = true_scale(tmp_path / "left.png", 6)
    assert (size, *anchor) == pytest.approx((370 / 40, 175 / 370, 55 / 350), rel=0.02)


def landscape():
    picture = gable_end("skyblue")
    picture.paste("green", (0, 290, 340, 340))
    return picture


@pytest.mark.parametrize(
    ("picture", "reason"),
    [
        (lambda: b"", "cannot be read"),
        (lambda: saved(gable_end())[:300], "cannot be read"),
        (lambda: ROOT / "missing.png", "cannot be read"),
        (lambda: saved(Image.new("RGB", (1, 1))), "blank"),
        (lambda: saved(Image.new("RGBA", (64, 64))), "blank"),
        (lambda: saved(noisy(Image.new("RGB", (200, 200), "grey"))), "blank"),
        (lambda: saved(gable_end(scale=2)), "under 24 pixels"),
        (lambda: saved(Image.new("1", (6000, 6000))), "over 25 million pixels"),
        (lambda: saved(Image.new("1", (14_000, 14_000))), "over 25 million pixels"),
        (lambda: saved(landscape()), "neither plain nor transparent"),
    ],
)
def test_an_unusable_view_is_left_out_with_the_reason(picture, reason):
    picture = picture()
    partly = Outlines({"front": picture, "back": None, "left": saved(gable_end())})
    assert len(partly.warnings) == 1 and re.search(f"front view: .*{reason}", partly.warnings[0])
    assert list(partly.likeness(gabled()).views) == ["left"]
    alone = Outlines({"front": picture})
    assert alone.likeness(gabled()) is None and "no likeness" in alone.warnings[-1]


@pytest.mark.parametrize(
    "cameras",
    [
        {"top": Camera(33, 15, 0.3)},
        {"top": Camera(57, 33, 0.9)},
        {"top": Camera(0, 90)},
        {"front": Camera(0, 15, 0.7), "right": Camera(90, 15, 0.7), "back": Camera(180, 15, 0.7)},
    ],
)
@pytest.mark.parametrize("note", ["", "nan 0 0", "0 0 7"])
def test_an_unknown_camera_is_found(cameras, note, monkeypatch):
    house = adding(gabled(), box("Floor", (0, 10), (0, 6), at(0)))
    with monkeypatch.context() as patch:
        for view, camera in cameras.items():
            patch.setitem(CAMERAS, view, camera)
        views = draw_views(house, views=cameras)
    (notes := PngInfo()).add_text(NOTE_KEY, note)
    foreign = Outlines(
        {view: saved(Image.open(io.BytesIO(png)), pnginfo=notes) for view, png in views.items()}
    )
    assert foreign.likeness(house).score > 0.92
    assert not foreign.likeness(gabled(width=5, eaves=9)).alike


def test_pictures_score_as_their_frame_does():
    house = gabled(eaves=4)
    expected = references().likeness(house).views
    assert references().likeness_of_pictures(draw_views(house)).views == pytest.approx(
        expected, abs=0.03
    )


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="DreamHouse's published views are not here")
def test_an_upside_down_roof_and_a_roofless_tower_score_below_a_faithful_barn():
    barn, ranch, tower = (
        Outlines({"top": PUBLISHED / task / "target.png"}).likeness_of_pictures(
            {"top": PUBLISHED / task / "claude.png"}
        )
        for task in ("BN_01_0003", "RN_01_0061", "TH_04_0258")
    )
    assert barn.alike and max(ranch.score, tower.score) < barn.score
