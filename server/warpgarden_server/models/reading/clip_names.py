"""Which of a model's animations are its idle, walk, run and jump, by the names that packs give them."""

from collections.abc import Sequence

from warpgarden_shared.models.mesh import ClipName
from warpgarden_shared.models.sizes import words_of

# The best first. A name with the words of two clips is the earlier clip's, as `Jump_Idle` is a jump.
WORDS: dict[ClipName, tuple[str, ...]] = {
    "jump": ("jump", "jumping", "hop", "fall", "falling"),
    "run": ("run", "running", "jog", "jogging", "sprint", "sprinting", "gallop"),
    "walk": ("walk", "walking", "walkcycle", "trot"),
    "idle": ("idle", "idling", "stand", "standing", "breathing", "survey"),
}
PLAIN_WORDS = {"a", "loop", "cycle", "forward", "fwd", "normal", "neutral", "full", "action", "anim", "armature"}
OTHER_MOVES = (
    "back",
    "bwd",
    "left",
    "right",
    "strafe",
    "sit",
    "lie",
    "crouch",
    "swim",
    "death",
    "die",
    "attack",
    "hit",
)


def chosen_clips(names: Sequence[str]) -> dict[ClipName, int]:
    """The index of each clip's animation. Of several, the one with the plainest name is taken."""
    ranked = []
    for index, name in enumerate(names):
        words = words_of(name)
        clip = next((clip for clip, own in WORDS.items() if any(it in own for it in words)), None)
        if clip and not any(word.startswith(OTHER_MOVES) for word in words):
            extras = sum(word not in PLAIN_WORDS and word not in WORDS[clip] for word in words)
            rank = min(WORDS[clip].index(word) for word in words if word in WORDS[clip])
            ranked.append((extras, rank, len(words), index, clip))
    return {clip: index for *_, index, clip in sorted(ranked, reverse=True)}
