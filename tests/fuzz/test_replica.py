"""Whatever a server sends is `Malformed`, or leaves a replica that can be stepped and drawn."""

import math
from collections import defaultdict
from functools import lru_cache
from random import Random

from tests.fuzz.mutations import deadline, fuzz, mutated, recording
from warpgarden_client.session.net.rate_limits import RateLimiter
from warpgarden_client.session.world.controls import Controls, Keys
from warpgarden_client.session.world.replica import Replica
from warpgarden_client.session.world.viewpoint import Viewpoint
from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.step import TICK
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Items, Own, Portals, Snapshot
from warpgarden_shared.text import plain

RECORDED = recording()
FRAMES = RECORDED["received"]
ASKED = {call.id: call.method for call in map(codec.decode, RECORDED["sent"])}
FRAMES_AFTER = 25  # that are played after the last one that was changed


@lru_cache(2 * len(FRAMES))  # most frames of a case are as recorded
def decoded(frame):
    """The method that it answers, if any, and what it says."""
    message = codec.decode(frame)
    if isinstance(message, codec.Call):
        method, value = None, codec.as_notification(message)
    else:
        method = ASKED.get(message.id, "later")
        value = message.error or codec.as_result(method, message.result)
    check_text(value, keeps_lines=isinstance(value, str) or method == "later")
    return method, value


def check_text(value, keeps_lines):
    if isinstance(value, str):
        assert all(
            len(line) <= 2000 and plain(line) == line for line in (value.split("\n") if keeps_lines else [value])
        )
    elif isinstance(value, Refused):
        check_text((value.code, value.cause, value.remedy), False)
    elif isinstance(value, tuple):
        for inner in value:
            check_text(inner, keeps_lines)
    elif hasattr(value, "model_dump"):
        check_text(tuple(it for _, it in value), False)


class Client:
    def __init__(self):
        self.now, self.controls, self.replica = 0.0, Controls(), None

    def receive(self, frame):
        method, value = decoded(frame)
        self.now += TICK / 4
        if method == "hello" and not isinstance(value, Refused):
            RateLimiter(value)
            if self.replica:  # as after a cut
                self.replica.start_over(value)
            else:
                self.replica = Replica(value, self.controls, lambda: self.now)
        elif method is None and self.replica:
            self.replica.apply(value)

    def step_and_draw(self, random):
        replica, self.now = self.replica, self.now + TICK
        if not (replica and replica.prediction):
            return
        self.controls.hold(Keys(random.choice((0, 1)), 0, random.random() < 0.5, random.random() < 0.1))
        self.controls.turn(random.gauss(0, 10), 0)
        replica.advance(self.now)
        smoothing, aim = replica.prediction.smoothing, (self.controls.yaw, self.controls.pitch)
        me = Viewpoint(replica.atlas, smoothing.end, smoothing.at(self.now + TICK / 2), *aim)
        others = (*replica.others.players.values(), *replica.others.props.values())
        vectors = [me.eye.point, me.rotation, *(it.position for it in others)]
        vectors += [it for who in (me, *others) for it in (*who.motion.pose, who.motion.velocity)]
        assert all(math.isfinite(value) for vector in vectors for value in vector)
        assert all(-1e-9 <= it <= 1 + 1e-9 for it in replica.skies[replica.zone.name] if not isinstance(it, str))


def play(random, frames, changed):
    """Step and draw from a frame that was changed on. After the error, the window goes on drawing."""
    client = Client()
    try:
        for number, frame in enumerate(frames):
            client.receive(frame)
            if number >= changed and random.random() < FRAMES_AFTER / (len(frames) - changed):
                client.step_and_draw(random)
    except codec.Malformed as error:
        assert plain(str(error)) == str(error) and len(str(error)) < 2100
        return "Malformed"
    finally:
        for _ in range(3):
            client.step_and_draw(random)
    return "taken"


def test_the_recorded_traffic_is_taken():
    assert play(Random(0), FRAMES, 0) == "taken"


@deadline
def test_mutated_traffic_is_taken_or_is_malformed():
    places = defaultdict(list)  # by what a frame is, or most would be snapshots
    for number, frame in enumerate(FRAMES):
        method, value = decoded(frame)
        places["result" if method not in (None, "hello") else type(value)].append(number)
    kinds = [*places.values(), *(places[it] for it in (Own, Portals, Items, Snapshot) * 3)]

    def case(random):
        changed = random.choice(random.choice(kinds))
        frames = FRAMES[: changed + FRAMES_AFTER if changed > 1 else random.randint(10, len(FRAMES))]
        for at in (changed, *(random.randrange(changed, len(frames)) for _ in range(random.choice((0, 0, 1, 3))))):
            other, chance = FRAMES[random.choice(random.choice(kinds))], random.random()
            if chance < 0.85:
                frames[at] = mutated(random, frames[at], other)
            else:  # out of order, twice, or in the place of one that is lost
                frames[at : at + 1] = random.choice(([other], [other, frames[at]], [frames[at]] * 2))
        return play(random, frames, changed)

    assert fuzz(case, 300).keys() == {"taken", "Malformed"}
