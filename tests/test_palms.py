"""A palm that lands before the pen has been seen."""

import pytest

from sketchapp.ui.input.events import Device
from tests.driver import Driver

DASH = [300 + 300j, 400 + 320j]


def touch(driver, *places, finger=1, lift=False):
    for place in places:
        driver.send(place, True, Device.FINGER, finger=finger)
    if lift:
        driver.send(places[-1], False, Device.FINGER, finger=finger)
    driver.frame()


def write(driver):
    for place, down in ((DASH[0], False), (DASH[0], True), (DASH[1], True), (DASH[1], False)):
        driver.send(place, down)
    driver.frame()


def ink(driver):
    return [stroke.points.tolist() for stroke in driver.sketch.in_order()]


@pytest.fixture
def finger_painter(tmp_path):
    with Driver(tmp_path / "fingers.sketch", finger_draws=True) as made:
        yield made


@pytest.mark.parametrize(
    ("slide", "wait", "lift"), [(120, 0.3, False), (40, 5, False), (40, 0.1, True)], ids=["slides", "rests", "bounces"]
)
def test_the_view_goes_back_to_where_it_was(driver, slide, wait, lift):
    touch(driver, 700 + 600j, 720 + 600j, 700 + slide + 600j, lift=lift)
    assert driver.app.view.corner
    driver.frame(wait)
    write(driver)
    assert (driver.app.view.corner, ink(driver)) == (0, [DASH])


@pytest.mark.parametrize(
    ("slide", "wait", "lift"), [(300, 0.3, False), (120, 2, False), (40, 0.5, True)], ids=["far", "slow", "over"]
)
def test_a_pan_that_was_meant_stands(driver, slide, wait, lift):
    touch(driver, 700 + 600j, 700 + slide + 600j, lift=lift)
    driver.frame(wait)
    write(driver)
    assert driver.app.view.corner == -slide


@pytest.mark.parametrize("contacts", [1, 2])
def test_its_stroke_and_its_pinch_go_and_leave_the_history_as_it_was(finger_painter, contacts):
    driver = finger_painter
    write(driver)
    driver.key("ctrl+z")
    driver.frame(1)
    touch(driver, 700 + 600j, 730 + 610j)
    if contacts == 2:
        touch(driver, 780 + 640j, 800 + 660j, finger=2)
        assert driver.sketch.strokes and driver.app.view.zoom > 1
    driver.send(DASH[0], False)
    assert (ink(driver), driver.app.view.zoom, driver.app.router.gesture) == ([], 1, None)
    driver.key("ctrl+shift+z")
    assert ink(driver) == [DASH]


def test_a_finger_s_long_stroke_is_kept(finger_painter):
    touch(finger_painter, 600 + 600j, 900 + 600j)
    write(finger_painter)
    assert ink(finger_painter) == [[600 + 600j, 900 + 600j], DASH]


def test_what_the_keyboard_did_meanwhile_stands(driver):
    write(driver)
    driver.frame(1)
    touch(driver, 700 + 600j, 730 + 600j)
    driver.key("ctrl+a")
    driver.key("delete")
    touch(driver, 735 + 600j)
    driver.send(DASH[0], False)
    assert ink(driver) == []


def test_the_control_under_it_is_not_pressed(driver):
    touch(driver, driver.region("Lasso").box.centre)
    write(driver)
    assert (driver.app.tool, ink(driver)) == ("pen", [DASH])


def test_a_press_that_the_system_takes_leaves_no_dot(driver):
    driver.send(500 + 500j, True)
    driver.send(500 + 500j, False, cancelled=True)
    write(driver)
    assert ink(driver) == [DASH]
