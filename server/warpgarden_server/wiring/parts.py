"""The parts of a server that hold its state and apply its rules, made from the lowest layer up."""

from typing import TYPE_CHECKING

from warpgarden_shared.protocol.requests import Purpose
from warpgarden_shared.zones.catalogue import Catalogue

from ..building.coins import Balances
from ..building.gate_links import GateLinks
from ..building.history import History
from ..clock import Clock
from ..config import WorldConfig
from ..courses.attempts import Attempts
from ..courses.publishing import Publishing
from ..courses.runs import Runs
from ..gameplay.access import Access
from ..gameplay.announcements import relay_announcements
from ..gameplay.emotes import Emotes
from ..gameplay.evictions import Evictions
from ..gameplay.meetings import Meetings
from ..gameplay.teleports import Teleports
from ..gardens.news import GardenNews
from ..handlers.joining.sessions import Sessions
from ..invitations.invitations import Invitations
from ..keeper import KeeperServices
from ..keeper_channel.channel import KeeperChannel
from ..keepers import Keepers
from ..mail.newsdesk import Newsdesk
from ..mail.post import Post
from ..mail.visits import Visits
from ..mechanisms.state_lag import StateLag
from ..mechanisms.touches import Touches
from ..messaging.nodes import Nodes
from ..messaging.rereads import Rereads
from ..metrics import Metrics
from ..models.downloads import Downloads
from ..models.files import ModelFiles
from ..models.kind_updates import KindUpdates
from ..models.rights import ModelRights
from ..models.uploads import Uploads
from ..places.directory import Directory
from ..places.privacy import Privacy
from ..places.titles import ZoneTitles
from ..players.accounts import Accounts
from ..players.bans import Bans
from ..players.chat import ChatRoom
from ..players.decisions import Decisions
from ..players.departures import Departures
from ..players.last_position import LastPositions
from ..players.link_offers import LinkOffers
from ..players.registry import Players
from ..players.roster import Roster
from ..portals.graph import PortalGraph
from ..portals.guns import Guns
from ..props.carrying import Carriers
from ..props.custody import PropCustody
from ..replication.sync import Replication
from ..rooms.rooms import Rooms
from ..rooms.vacating import Vacating
from ..sides.side import Service
from ..sides.tickets import Sides
from ..store.invitations import InvitationStore
from ..store.players import PlayerStore
from ..store.zones import ZoneStore
from ..voice.relay import VoiceRelay
from ..workers import Workers
from ..world import World
from ..zones.avatars import Avatars
from ..zones.entity_ids import ALL_IDS, AVATAR_IDS, EntityIds
from ..zones.link_updates import LinkUpdates
from ..zones.names import ZoneNames
from ..zones.reader import ZoneReader
from ..zones.registry import Zones
from ..zones.sight import Sight
from .cluster import ClusterParts

if TYPE_CHECKING:  # a lone server has no drivers for it
    from ..cluster.membership import Membership


class Parts:
    """Listeners are called in the order in which they were made, so that order matters."""

    def __init__(
        self,
        config: WorldConfig,
        catalogue: Catalogue,
        zone_store: ZoneStore,
        player_store: PlayerStore,
        invitation_store: InvitationStore,
        console_secret: str,
        membership: "Membership | None" = None,
    ) -> None:
        self.config, self.zone_store, self.player_store = config, zone_store, player_store
        self.membership, self.nodes = membership, membership.nodes if membership else Nodes(Clock())
        self.clock = self.nodes.clock
        self.loading, self.editing = Workers("loading"), Workers("editing")
        holder_of = membership.holder_of if membership else None
        self.invitations = Invitations(invitation_store, config.network.relays, self.nodes, holder_of)
        self._make_players(console_secret)
        self._make_zones(catalogue)
        self._make_gameplay()
        self._make_building()
        self._make_courses()
        self._make_tick()
        self._make_side_services()
        self._make_social()
        self.metrics = Metrics(self.players.playing, self.players.connected, self.zones, self.voice.counts)

    def _make_players(self, console_secret: str) -> None:
        store = self.player_store
        self.players = Players()
        self.roster = Roster(self.players, self.nodes)
        self.chat = ChatRoom(self.players, self.roster, self.nodes)
        self.rereads = Rereads(self.nodes)
        self.decisions = Decisions(store.decisions, self.nodes, self.rereads)
        self.bans = Bans(store, self.decisions)
        self.positions = LastPositions(store, self.players, self.roster, self.nodes)
        self.accounts = Accounts(self.config, store, self.decisions, self.bans, self.positions, console_secret)

    def _make_zones(self, catalogue: Catalogue) -> None:
        config, store, clock, loading = self.config, self.zone_store, self.clock, self.loading
        cluster = self.cluster = ClusterParts(self.membership, loading) if self.membership else None
        channel = self.channel = cluster.channel if cluster else KeeperChannel()
        self.names = ZoneNames(config, self.player_store, store)
        self.titles = ZoneTitles(config, store.titles)
        self.privacy, ids = Privacy(self.player_store, self.decisions), EntityIds(AVATAR_IDS if cluster else ALL_IDS)
        zones = self.zones = Zones(catalogue, channel, loading)
        reader, sight = ZoneReader(store, self.player_store, self.names, zones), Sight(zones, clock)
        self.link_updates = LinkUpdates(zones, reader, channel, self.nodes, self.rereads)
        self.avatars = Avatars(zones, channel, ids, config.movement)
        self.replication = Replication(self.players, zones, self.avatars, sight, clock)
        self.avatars.on_show.append(lambda avatar: self.roster.note(avatar.name))
        if cluster:
            cluster.attach(zones, self.avatars, ids, self.roster, self.replication)
        custody = self.custody = cluster.custody if cluster else PropCustody(ids, channel)
        # These come after the avatars and replication, which must hear of an edit before its portals change.
        self.graph = PortalGraph(zones, self.privacy)
        self.guns = Guns(zones, self.privacy, channel, self.nodes)
        services = KeeperServices(
            zones,
            channel,
            reader,
            store,
            self.link_updates,
            custody,
            self.guns.ends_in,
            sight,
            clock,
            config.climate,
            loading,
            self.editing,
        )
        self.keepers = Keepers(config.zones, services)
        self.nodes.on_gone.append(self.keepers.forget_node)

    def _make_gameplay(self) -> None:
        zones, channel, avatars, privacy = self.zones, self.channel, self.avatars, self.privacy
        self.carriers = Carriers(zones, avatars, channel)
        self.emotes = Emotes(zones, avatars)
        self.teleports = Teleports(zones, avatars, self.carriers)
        self.meetings = Meetings(self.players, self.roster, self.chat, self.nodes)
        decisions, rereads, rooms, spawn = self.decisions, self.rereads, self.zone_store.rooms, self.names.spawn
        self.access = Access(
            zones, privacy, self.graph, channel, self.player_store, rooms, decisions, self.nodes, rereads
        )
        self.evictions = Evictions(zones, privacy, self.players, self.teleports, self.chat, decisions, rereads, spawn)
        relay_announcements(channel, self.players, self.chat)

    def _make_building(self) -> None:
        zones, channel, store, players = self.zones, self.channel, self.zone_store, self.players
        updates, editing = self.link_updates, self.editing
        self.history = History(zones, self.names, store, channel, editing)
        self.links = GateLinks(zones, self.names, updates, channel, store, self.player_store)
        self.rooms = Rooms(channel, self.roster, self.nodes, store.rooms, editing)
        self.vacating = Vacating(
            zones, channel, updates, players, self.positions, self.teleports, self.chat, self.nodes
        )
        Balances(channel, players, self.player_store, self.nodes, self.rereads)

    def _make_courses(self) -> None:
        """With the players' side of mechanisms, which courses are made of."""
        zones, channel, avatars, guns, clock = self.zones, self.channel, self.avatars, self.guns, self.clock
        players, chat, nodes, courses = self.players, self.chat, self.nodes, self.zone_store.courses
        self._state_lag = StateLag(zones, avatars, clock)
        touches = self._touches = Touches(zones, avatars, guns, self.carriers, channel, nodes)
        publishing = self.publishing = Publishing(zones, self.privacy, courses, self.loading, nodes)
        runs = self.runs = Runs(zones, channel, chat, publishing, courses, nodes)
        self.attempts = Attempts(
            runs, publishing, zones, self.privacy, players, chat, self.teleports, guns, touches, nodes, self.names.spawn
        )

    def _make_tick(self) -> None:
        self.world = World(
            self.nodes,
            self.channel,
            self.avatars,
            self._state_lag,
            self._touches,
            self.runs,
            self.guns,
            self.carriers,
            self.keepers,
            self.zones,
            self.replication,
        )

    def _make_side_services(self) -> None:
        self.kind_updates = KindUpdates(self.zones, self.zone_store.models, self.nodes, self.rereads)
        self.model_files = ModelFiles(self.zone_store.meshes, self.editing)
        self.model_rights = ModelRights(self.config.models, self.zone_store.models, self.player_store, self.chat)
        self.voice = VoiceRelay(
            self.config.voice, self.zones, self.chat, self.zone_store.places, self.roster, self.nodes
        )
        services: dict[Purpose, Service] = {
            "download": Downloads(self.model_files).serve,
            "upload": Uploads(self.model_files, self.model_rights).serve,
            "voice": self.voice.serve,
        }
        self.sides = Sides(self.players, self.nodes, services)

    def _make_social(self) -> None:
        store, players, chat = self.zone_store, self.players, self.chat
        self.sessions = Sessions(players, self.roster, chat, self.avatars, self.guns, self.carriers, self.replication)
        Departures(self.roster, chat, self.nodes)
        self.link_offers = LinkOffers(players, self.nodes)
        self.post = Post(store.mail, players, self.roster, chat, self.accounts, self.rereads)
        self.visits = Visits(store.mail, store.places, players, self.roster)
        self.directory = Directory(store, self.names, self.titles, self.privacy, self.zones)
        self.garden_news = GardenNews(store, self.roster, chat, self.names, self.zones, self.clock, self.config.climate)
        self.newsdesk = Newsdesk(store, self.garden_news, chat)
