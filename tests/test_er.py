import sqlite3
from random import Random

import pytest

from sketchapp.packs.doubts import DoubtError
from sketchapp.packs.er.feet import Foot
from tests.drawing import demo_ink, diagram_of, read, reworded
from tests.notations import (
    HOSTILE,
    Page,
    ends,
    export,
    mended,
    output,
    parsed_by_mermaid,
    problems,
    shapes,
)
from tests.pages import UNSURE


def database(sketch):
    made = sqlite3.connect(":memory:")
    made.executescript("PRAGMA foreign_keys = ON;" + export(sketch, ".sql", guess=True))
    return made


def tables(sketch):
    """Each table's columns, with * for a key, ! for any other that is required, and > and a table for a reference."""
    made, found = database(sketch), {}
    for (name,) in made.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        refers = dict(made.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?)', [name]))
        found[name] = [
            column + ("*" if key else "!" * required) + (f">{refers[column]}" if column in refers else "")
            for column, required, key in made.execute('SELECT name, "notnull", pk FROM pragma_table_info(?)', [name])
        ]
    assert made.execute("PRAGMA foreign_key_check").fetchall() == []
    made.close()
    return found


def chen(left, right, weak=False):
    page = Page("er")
    page.shop = page.node("entity", 200 + 300j, "Shop", "PK code", size=(160, 110))
    page.till = page.node("entity", 1200 + 300j, "Till", "* number: int", size=(160, 110))
    if weak:
        page.node("entity", 1200 + 300j, size=(184, 134))
    page.has = page.node("relationship", 700 + 300j, "has", figure="diamond")
    page.join("line", page.shop, page.has, *filter(None, [left]), headed=False)
    page.join("line", page.has, page.till, *filter(None, [right]), headed=False)
    return page


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("1", "N", {"Shop": ["code*"], "Till": ["number*", "Shop_code>Shop"]}),
        ("m", "l", {"Shop": ["code*", "Till_number>Till"], "Till": ["number*"]}),
        ("1..1", "0..*", {"Shop": ["code*"], "Till": ["number*", "Shop_code!>Shop"]}),
        ("(0,n)", "(1,1)", {"Shop": ["code*"], "Till": ["number*", "Shop_code!>Shop"]}),
        ("N", "M", {"Shop": ["code*"], "Till": ["number*"], "has": ["Shop_code*>Shop", "Till_number*>Till"]}),
    ],
)
def test_cardinalities_place_the_foreign_key(left, right, expected):
    assert tables(chen(left, right).sketch()) == expected


def test_one_to_one_is_enforced():
    made = database(chen("1", "1").sketch())
    made.execute("INSERT INTO Till VALUES (7)")
    made.execute("INSERT INTO Shop VALUES ('a', 7)")
    with pytest.raises(sqlite3.IntegrityError, match="UNIQUE"):
        made.execute("INSERT INTO Shop VALUES ('b', 7)")
    with pytest.raises(sqlite3.IntegrityError, match="FOREIGN"):
        made.execute("INSERT INTO Shop VALUES ('c', 8)")
    made.close()


def test_weak_entities_many_values_and_special_kinds():
    page = chen("1", "N", weak=True)
    phone = page.node("double-ellipse", 200 - 200j, "phone", figure="oval")
    page.join("line", page.shop, phone, headed=False)
    since = page.node("attribute", 700 - 200j, "since: date", figure="oval")
    page.join("line", since, page.has, headed=False)
    kind, kiosk = page.node("triangle", 200 + 700j), page.node("entity", 200 + 1100j, "Kiosk")
    page.join("line", page.shop, kind, headed=False), page.join("line", kind, kiosk, headed=False)
    assert tables(page.sketch()) == {
        "Shop": ["code*"],
        "Till": ["number*", "Shop_code*>Shop", "since"],
        "Kiosk": ["Shop_code*>Shop"],
        "Shop_phone": ["Shop_code*>Shop", "phone*"],
    }


def test_a_drawn_foreign_key_is_not_added_again():
    page = Page("er")
    shop = page.node("entity", 200 + 300j, "Shops", "id: int", size=(160, 110))
    till = page.node("entity", 900 + 300j, "Tills", "id: int", "shop_id", size=(160, 150))
    page.join("line", shop, till, headed=False)
    assert tables(page.sketch())["Tills"] == ["id*", "shop_id>Shops"]
    assert problems(page.sketch()) == ["A relationship lacks a cardinality, and is taken as one to many"]


def test_the_demo():
    assert tables(read(demo_ink("er"), "er")) == {
        "Author": ["name*"],
        "Book": ["isbn*", "title"],
        "Loan": ["id*", "due", "Book_isbn!>Book"],
        "writes": ["Author_name*>Author", "Book_isbn*>Book"],
    }


@pytest.mark.parametrize("seed", range(10))
def test_crows_feet_are_read_from_their_strokes(seed):
    random, page = Random(seed), Page("er", seed)
    keys = [page.node("rectangle", centre, "Box") for centre in (200 + 300j, 650 + 300j)]
    line = page.shape("line", lambda pen: pen.lines(278 + 300j, 572 + 300j))
    feet = [
        random.choice((Foot(bars=2), Foot(False, True, 1), Foot(True), Foot(True, True), Foot(True, bars=1)))
        for _ in keys
    ]
    for foot, tip, way in zip(feet, (278 + 300j, 572 + 300j), (1, -1), strict=True):
        marks = [("lines", tip - 12j, tip + 20 * way, tip + 12j)] * foot.many
        along = [tip + way * (14 + 13 * foot.many + 9 * at) for at in range(3)]
        marks += [("lines", place - 11j, place + 11j) for place in along[: foot.bars]]
        marks += [("oval", along[foot.bars] + 5 * way, 15, 15)] * foot.optional
        for how, *points in marks:
            page.shape("ellipse" if how == "oval" else "other", lambda pen, h=how, p=points: getattr(pen, h)(*p))
    sketch = page.sketch()
    sketch.reading = mended(page)
    assert len(shapes(sketch.reading)) == 3
    diagram, joined = diagram_of(sketch), sketch.reading.item_of(line)
    assert dict(zip(ends(sketch.reading, line), diagram.feet(joined), strict=True)) == dict(
        zip(keys, feet, strict=True)
    )
    assert len(diagram.marks(joined)) == 1 + sum(foot.many + foot.optional + foot.bars for foot in feet)


def test_a_small_diamond_is_found_in_a_line():
    page = Page("er")
    first, last = (page.node("rectangle", centre, "Box") for centre in (200 + 300j, 650 + 300j))
    corners = [400 + 300j, 425 + 282j, 450 + 300j, 425 + 318j, 400 + 300j]
    runs = [(278 + 300j, 399 + 300j), *zip(corners, corners[1:], strict=False), (451 + 300j, 572 + 300j)]
    page.shape("arrow", lambda pen: [pen.lines(*run) for run in runs], source=first, target=last)
    assert shapes(mended(page))[2:] == [("line", 1), ("relationship", 4), ("line", 1)]


def test_a_doubtful_name_is_marked_and_a_doubtful_cardinality_refused():
    page = chen("1", "N")
    page.change(page.items[1].key, confidence=UNSURE)
    assert '"Shop" (  -- unsure reading (?)' in export(page.sketch(), ".sql")
    sqlite3.connect(":memory:").executescript(export(page.sketch(), ".sql")).connection.close()
    page.change(page.items[-1].key, confidence=UNSURE)
    with pytest.raises(DoubtError, match='cardinality "N" is unsure'):
        export(page.sketch(), ".sql")
    assert "has #40;?#41;" in export(page.sketch(), ".mmd")


def hostile():
    words = [*HOSTILE, "sqlite_master", "PK", "SAME", "same", "1", "N"]
    return [reworded(read(demo_ink("er"), "er"), words[at:] + words[:at]) for at in range(0, len(words), 2)]


def test_any_words_give_sql_that_runs(program):
    names = {name for sketch in hostile() for name in tables(sketch)}
    assert {"x'); DROP", 'say "hi"', "a;b -- c"} <= names
    output(program("sqlite3"), "-bail", input=export(hostile()[0], ".sql", guess=True))


def test_mermaid(program, tmp_path):
    texts = [export(sketch, ".mmd", True) for sketch in (chen("1..1", "N").sketch(), *hostile())]
    assert "||--o{" in texts[0] and "int number PK" in texts[0]
    assert set(parsed_by_mermaid(program, tmp_path, texts)) == {"er"}


def test_a_double_line_is_one_side_that_must_take_part():
    page = chen("1", "N")
    page.shape("line", lambda pen: pen.lines(850 + 309j, 1050 + 309j), source=page.has, target=page.till)
    assert tables(page.sketch()) == {"Shop": ["code*"], "Till": ["number*", "Shop_code!>Shop"]}


def test_cramped_rows_are_still_an_attribute_each():
    page = Page("er")
    shop = page.node("entity", 200 + 300j, size=(160, 130))
    for text, y in (("Shop", 260), ("- town", 300), ("- street", 305)):
        page.words(text, complex(200, y), shop)
    assert tables(page.sketch()) == {"Shop": ["id*", "town", "street"]}


def test_a_diamond_drawn_on_a_line_and_a_double_box_in_one_item():
    page = Page("er")
    page.node("rectangle", 200 + 300j, "Shop")
    till = page.shape(
        "rectangle", lambda pen: (pen.box(700 + 300j, 150, 70), pen.box(700 + 300j, 174, 94)), pinned=True
    )
    page.words("Till", 700 + 300j, till)
    line = page.shape("line", lambda pen: pen.lines(278 + 300j, 610 + 300j))
    page.text("1", 300 + 278j, of=line), page.text("N", 585 + 278j, of=line)
    page.node("diamond", 445 + 300j, size=(60, 50), figure="diamond")
    page.change(till, label="entity")
    sketch = page.sketch()
    sketch.reading = mended(page)
    assert tables(sketch) == {"Shop": ["id*"], "Till": ["id*", "Shop_id*>Shop"]}
    assert not any("fewer" in problem for problem in problems(sketch))
