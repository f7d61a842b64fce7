"""What the node that owns a run, and the nodes of its party, tell each other. A run goes by its copy's name."""

from typing import NamedTuple

from warpgarden_shared.movement.body import Body


class Runner(NamedTuple):
    name: str
    node: int
    pays: bool
    copy: str | None  # that they are in


class OpenParty(NamedTuple):
    """To every node, for a run that someone is invited to. With nobody invited, it is over."""

    copy: str
    title: str
    party: tuple[str, ...]
    invited: tuple[str, ...]


class LoadCopy(NamedTuple):
    copy: str


class EnterCopy(NamedTuple):
    """It is refused if the runner has meanwhile left, or gone into another copy."""

    runner: Runner
    body: Body
    title: str


class InviteToRun(NamedTuple):
    copy: str
    name: str


class JoinRun(NamedTuple):
    copy: str
    runner: Runner


class RestartRun(NamedTuple):
    copy: str


class Restart(NamedTuple):
    """Someone alone in a published course is to start it themselves, and so get its latest times and ghost."""

    is_done: bool
    invited: tuple[str, ...] = ()


class RunnerArrived(NamedTuple):
    copy: str
    name: str
    steps: int  # since the start


class RunnerTeleported(NamedTuple):
    copy: str


class RunnerLeft(NamedTuple):
    copy: str
    name: str
