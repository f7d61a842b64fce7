"""The music of a game: it plays what each scene calls for, in time with the server's clock."""

from ..modes.mode import Submit
from ..render.scene import Scene
from ..session.session import Session
from ..sound.music import selection
from ..sound.music.playback import Playback
from ..sound.speakers import Speakers

UPDATE_SECONDS = 0.05
TIMING_SECONDS = 10.0  # between requests for the server's time
FIRST_TIMINGS = 4  # these requests are a second apart, since answers are slow while a world is loading


class GameMusic:
    def __init__(self, session: Session, submit: Submit, speakers: Speakers) -> None:
        self._session, self._submit, self._speakers = session, submit, speakers
        self._playback = Playback(session.replica.skies.now)
        self._next_update = self._next_timing = 0.0
        self._timings = 0

    def update(self, scene: Scene, now: float) -> None:
        if now < self._next_update:
            return
        self._next_update = now + UPDATE_SECONDS
        speakers, session = self._speakers, self._session
        if not (speakers.output.is_running and speakers.mixer.volumes["music"]):
            speakers.set_music(None)
            return
        speakers.set_music(self._playback)
        self._playback.play(selection.levels(scene))
        if now >= self._next_timing and not (session.ended or session.interrupted):
            self._timings += 1
            self._next_timing = now + (1 if self._timings < FIRST_TIMINGS else TIMING_SECONDS)
            self._submit(session.set_clock(), lambda why: None)
