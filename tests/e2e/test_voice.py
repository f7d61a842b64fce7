"""Speech from one real window's microphone to another's loudspeakers. `record_voices.py` goes on to judge the sound."""

import shutil

import numpy as np
import pytest

from tests.conftest import require
from tests.e2e.conversation import conversation
from tests.processes import wait_for

pytestmark = pytest.mark.usefixtures("has_windows")


def test_a_microphone_opens_once_it_is_turned_on_and_a_friend_hears_it_from_its_side(folder):
    require([it for it in ("espeak-ng",) if not shutil.which(it)], "espeak-ng")
    with conversation(folder) as talk, talk.sound.recording("ears") as heard:
        talk.put("ada", "lab", -4, 0, 0)
        talk.ada.press("k")
        assert talk.open_microphones == 0
        talk.ada.press("t")  # for "Turn on"
        wait_for(lambda: talk.open_microphones)
        assert not heard().any()

        talk.ada.do("keydown", "k")
        wait_for(lambda: talk.speak("Hello") or np.abs(heard()).max(initial=0) > 0.05)
        left, right = heard().std(axis=0)
        assert left > 1.5 * right
        assert talk.open_microphones == 1  # bob has heard it without his own
