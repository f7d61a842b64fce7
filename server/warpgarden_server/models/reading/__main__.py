"""Takes a bundle on its input, and answers with the fields of an `Imported` or of a refusal."""

import sys

import msgpack

from warpgarden_shared.errors import Refused

from .bundle import read_bundle
from .caps import cap_this_process


def main() -> None:
    cap_this_process()
    try:
        answer = msgpack.packb((True, read_bundle(sys.stdin.buffer.read())))
    except Refused as refusal:
        answer = msgpack.packb((False, (refusal.code, refusal.cause, refusal.remedy)))
    sys.stdout.buffer.write(answer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
