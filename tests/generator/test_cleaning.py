import pytest

from deep_inquire.text.cleaning import clean


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("It rose [F7][F8][F3][F4].", "It rose [F8][F4]."),
        ("It rose [F7][F3][F4].", "It rose [F4]."),
        ("It rose [F7][F3].", "It rose."),
        ("It rose [F7] and fell[F4].", "It rose and fell[F4]."),
    ],
)
def test_the_space_before_a_run_of_keys_stays_while_one_of_them_does(written, kept):
    assert clean(written, {"F8", "F4"})[0] == kept
