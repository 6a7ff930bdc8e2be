import pytest

pytest.importorskip("resource", reason="the full disk is made with a POSIX limit")

from tests.monkey import run_monkey  # noqa: E402


@pytest.mark.parametrize("seed", range(3))
def test_random_use_loses_nothing_raises_nothing_and_paints_and_reopens_the_same(tmp_path, seed):
    done = run_monkey(tmp_path, seed, 300)
    assert done["draw"] > 30 and done["tap"] > 10
