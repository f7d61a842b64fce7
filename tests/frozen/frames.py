"""One recorded frame for each message of protocol 2, and what today's code makes of it."""

import ast
from pathlib import Path

import msgpack

from tests.frozen.declarations import MESSAGES
from warpgarden_shared.protocol import codec, records

RECORDING = Path(__file__).parent / "data/frames.txt"


def recorded():
    """Each line of the file is a label, and a frame as a Python literal."""
    lines = (line.partition(": ") for line in RECORDING.read_text(encoding="utf-8").splitlines())
    return {label: ast.literal_eval(frame) for label, _, frame in lines}


def rewritten(label, frame):
    """The frame, read as its receiver reads it and then written as its sender writes it."""
    role, name = label.split()
    data = msgpack.packb(frame)
    if role.startswith("side-"):
        value = records.decode(MESSAGES[label], records.unpack(data), from_server=role != "side-request")
        return records.unpack(records.pack(value))
    message = codec.decode(data)
    if role == "request":
        request = codec.as_request(message)
        message = codec.Call(message.id, codec.name_of(type(request)), request)
    elif role == "result":
        message = message._replace(result=codec.as_result(name, message.result))
    elif role == "notification":
        return records.unpack(codec.notification(codec.as_notification(message)))
    return records.unpack(codec.encode(message))
