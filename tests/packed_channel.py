"""A channel to the keepers that passes everything through MessagePack, as a network between servers would."""

from warpgarden_server.keeper_channel.channel import KeeperChannel, Published
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import records


class PackedChannel(KeeperChannel):
    def __init__(self):
        super().__init__()
        self.carried = set()  # the types of the messages so far

    async def ask(self, zone, question, answer):
        try:
            result = await super().ask(zone, self._carry(question), answer)
        except Refused as refusal:
            raise Refused(*records.unpack(records.pack((refusal.code, refusal.cause, refusal.remedy)))) from None
        return records.decode(answer, records.unpack(records.pack(result)))

    def tell(self, zone, order):
        super().tell(zone, self._carry(order))

    def publish(self, published):
        super().publish(Published(published.zone, published.number, self._carry(published.change)))

    def _carry(self, message):
        self.carried.add(type(message))
        return records.decode(type(message), records.unpack(records.pack(message)))
