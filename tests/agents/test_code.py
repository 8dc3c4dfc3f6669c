import pytest
from housewright.agents.agent import Reply
from housewright.tracks.frame.scripts import BadReply, extract_script
from hypothesis import given
from hypothesis import strategies as st
from places import HOUSES

CODE = 'import bpy\ndef make(name):\n    return name\nmake("Sill_1")\n'
MORE = 'make("Stud_1")\n'


def fenced(code, tag="python"):
    return f"```{tag}\n{code}```\n"


ONE_SCRIPT = {
    "bare": CODE,
    "prose around": f"Here you go:\n{fenced(CODE)}Enjoy!",
    "py": fenced(CODE, "py"),
    "Python": fenced(CODE, "Python"),
    "no tag": f"Sure.\n{fenced(CODE, '')}",
    "a title": fenced(CODE, 'python title="house.py"'),
    "tildes": f"~~~python\n{CODE}~~~",
    "CRLF": f"Sure.\n{fenced(CODE)}".replace("\n", "\r\n"),
    "BOM": "\ufeff" + CODE,
    "fence after prose on its line": f"Here: {fenced(CODE)}",
    "fence closed on the last line": f"```python\n{CODE.rstrip()}```",
    "indented in a list": "1. Run:\n"
    + "".join(f"   {line}\n" for line in fenced(CODE).splitlines()),
    "prose that mentions a fence": f"You asked for one ```python block, so:\n{fenced(CODE)}",
    "other languages": fenced("blender -b\n", "bash") + fenced(CODE) + fenced('{"a": 1}\n', "json"),
    "an untagged listing": fenced(CODE) + fenced("Built 4 sills\n", ""),
    "reasoning": f"<think>\n{fenced('import os')}\n</think>\n{fenced(CODE)}",
    "reasoning with no opening tag": f"Perhaps\n{fenced(MORE)}</think>\n{CODE}",
    "a quoted fragment first": (
        f"The bug was\n{fenced('obj.scale = size' + chr(10))}Mended:\n{fenced(CODE)}"
    ),
    "a draft first": fenced(CODE.replace("return name", "return nmae")) + "Oops:\n" + fenced(CODE),
    "a usage note": fenced(CODE) + fenced('exec(open("house.py").read())\n'),
    "a quoted change after": fenced(CODE) + "I changed\n" + fenced("    return name\n"),
    "a broken fragment after": fenced(CODE) + "Was:\n" + fenced("  else:\n"),
    "an aside after": fenced(CODE)
    + "If you want to start over:\n"
    + fenced("bpy.ops.object.delete()\n"),
    "an aside cut off": fenced(CODE) + "To run it:\n```python\nexec(",
    "a different draft": fenced("import bpy\nx = 1\n")
    + "No. The corrected script:\n"
    + fenced(CODE),
    "a stray fence": fenced(CODE) + "```\nDone.",
    "tagged as text": fenced(CODE, "text"),
    "nested in markdown": f"````markdown\n{fenced(CODE)}````",
    "no fence, between prose": f"The script (Blender 4.5):\n\n{CODE}\nThis script builds it.",
    "prose, then no fence": f"Here is the script\n\n{CODE}",
}


@pytest.mark.parametrize("text", ONE_SCRIPT.values(), ids=ONE_SCRIPT)
def test_the_script_is_found(text):
    assert extract_script(Reply(text)).strip() == CODE.strip()


@pytest.mark.parametrize("second", [MORE, "import bpy\n" + MORE, CODE.replace("Sill", "Stud")])
def test_parts_of_one_script_are_joined(second):
    assert (
        extract_script(Reply(f"{fenced(CODE)}Then the walls:\n{fenced(second)}"))
        == f"{CODE}\n{second}"
    )


@pytest.mark.parametrize(
    "code",
    [f'"""\n```python\n"""\n{CODE}', f'{CODE}tag = "</think>"\n', "import bpy\ndef broken(:\n"],
)
def test_bare_code_is_left_exactly_as_it_is(code):
    assert extract_script(Reply(code)) == code


def test_real_scripts_come_through_whole():
    for path in HOUSES.glob("*.py"):
        code = path.read_text("utf-8")
        assert extract_script(Reply(code)) == code
        assert extract_script(Reply(f"Done.\n{fenced(code)}")).strip() == code.strip()


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("I would start with the sills (four of them)."), "no Python code"),
        (Reply("Sorry"), "no Python code"),
        (Reply(fenced('{"a": 1}\n', "json")), "no Python code"),
        (Reply("  \n"), "is empty"),
        (Reply(f"Here:\n```python\n{CODE}"), "cut off.*never closed"),
        (Reply(f"{fenced(CODE)}```python\n{MORE}"), "cut off"),
        (Reply(CODE, stop="cut_off"), "cut off at the token limit"),
        (Reply(f"<think>{fenced(CODE)}"), "cut off while still reasoning"),
        (Reply("No.", stop="refused"), "refused"),
    ],
)
def test_an_unusable_reply_is_said_to_be_so(reply, message):
    with pytest.raises(BadReply, match=message):
        extract_script(reply)


@given(
    st.lists(
        st.sampled_from(
            ["```", "```python", "\n", "<think>", "</think>", CODE, "(", "\0", "~~~", "x"]
        )
    )
)
def test_any_text_gives_a_script_or_a_bad_reply(pieces):
    try:
        assert extract_script(Reply("".join(pieces))).strip()
    except BadReply as error:
        assert str(error)


def test_a_fence_inside_a_docstring_closes_nothing():
    code = f'"""Usage:\n```\nblender -b\n```\n"""\n{CODE}'
    assert extract_script(Reply(f"Here:\n{fenced(code)}")) == code


def test_a_part_is_no_aside_for_an_if_in_its_sentence():
    reply = f"{fenced(CODE)}Append the roof; if you skip it the tests fail:\n{fenced(MORE)}"
    assert MORE in extract_script(Reply(reply))


@pytest.mark.parametrize(
    "line", ["# [Reasoning] 2x8 joists\n", "print('<think>')\n", "# </think>\n"]
)
def test_a_reasoning_tag_inside_code_is_code(line):
    assert extract_script(Reply(fenced(CODE + line))) == CODE + line


def _house(name):
    return f"import bpy\nbpy.ops.mesh.primitive_cube_add()\nbpy.context.object.name = {name!r}\n"


def _fenced(name):
    return f"\n```python\n{_house(name)}```\n"


@pytest.mark.parametrize(
    "text",
    [
        "<|channel|>analysis<|message|>{draft}<|end|><|start|>assistant<|channel|>final<|message|>{final}<|return|>",
        "analysisTry this:{draft}assistantfinal{final}",
        "<|channel>thought{draft}<channel|>{final}",
        "◁think▷{draft}◁/think▷{final}",
        "<seed:think>{draft}</seed:think>{final}",
        "First idea:{draft}Wait, that is wrong. Let me redo it:{final}",
        "{draft}Hmm, the posts are too short. Here goes:{final}",
        "A rough draft:{draft}And with the right sizes:{final}",
        "{final}An example of adding one more:{draft}",
        "{final}You can try it out with:{draft}",
    ],
)
def test_neither_reasoning_nor_a_withdrawn_draft_nor_an_example_is_run(text):
    reply = Reply(text.format(draft=_fenced("Try"), final=_fenced("Sill")))
    assert extract_script(reply) == _house("Sill")


def test_parts_stay_where_only_one_is_taken_back():
    text = (
        f"Floor:{_fenced('A')}Walls, 2x6 instead of 2x4:{_fenced('B')}Oops, too low:{_fenced('C')}"
    )
    assert extract_script(Reply(text)) == f"{_house('A')}\n{_house('C')}"


def test_an_example_is_run_if_nothing_else_builds():
    helper = "import bpy\ndef house(size):\n    bpy.ops.mesh.primitive_cube_add(size=size)\n"
    text = f"```python\n{helper}```\nExample usage:\n```python\nhouse(2)\n```"
    assert extract_script(Reply(text)) == f"{helper}\nhouse(2)\n"
