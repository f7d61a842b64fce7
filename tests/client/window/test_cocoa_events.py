import runpy
import string
from pathlib import Path

import pyglet


def test_each_letter_and_digit_has_the_code_that_pyglet_lists_for_it(context):
    from warpgarden_client.window.cocoa_events import symbol_at

    codes = runpy.run_path(Path(pyglet.__file__).parent / "libs/darwin/quartzkey.py")  # its package needs macOS
    expected = {codes[f"QZ_{it}"]: it.upper() for it in string.ascii_lowercase + string.digits}
    assert {code: chr(symbol_at(code)).upper() for code in range(128) if symbol_at(code) < 128} == expected


def test_a_slow_notch_of_a_wheel_counts_as_one(context):
    from warpgarden_client.window.cocoa_events import wheel_notches

    assert [wheel_notches(it) for it in (0.1, -0.1, 0, 2.5)] == [1, -1, 0, 2.5]
