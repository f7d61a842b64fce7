"""Putting a server's parts together. Each is handed only the others that it uses."""

from collections.abc import Awaitable, Callable
from functools import cache, partial

from warpgarden_shared.protocol.requests import Purpose
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.zones.catalogue import Catalogue

from . import housekeeping
from .audit import AuditLog
from .building.coins import follow_balances
from .building.gate_links import GateLinks
from .building.history import History
from .clock import Clock
from .config import WorldConfig
from .courses.attempts import Attempts
from .courses.installer import CourseInstaller
from .courses.publishing import Publishing
from .faults import Supervisor
from .gameplay.access import Access, Evictions
from .gameplay.announcements import relay_announcements
from .gameplay.emotes import Emotes
from .gameplay.teleports import Teleports
from .gardens.news import GardenNews
from .handlers.actions import ActionHandlers
from .handlers.costumes import CostumeHandlers
from .handlers.courses import CourseHandlers
from .handlers.decorating import DecoratingHandlers
from .handlers.dispatch import Dispatcher
from .handlers.edits import EditHandlers, GateHandlers, LayoutHandlers
from .handlers.gallery import GalleryHandlers
from .handlers.ground import GroundHandlers
from .handlers.invitations import InvitationHandlers
from .handlers.login import Login, StartingPoints
from .handlers.mail import GuestBookHandlers, MailHandlers
from .handlers.models import ModelHandlers
from .handlers.moving import MovingHandlers
from .handlers.oversight import OversightHandlers
from .handlers.places import PlaceHandlers
from .handlers.reports import ReportHandler
from .handlers.rooms import RoomHandlers
from .handlers.saving import SavingHandlers
from .handlers.sessions import Sessions
from .handlers.sides import SideHandlers
from .handlers.slash.admin import AdminCommands
from .handlers.slash.building import BuildingCommands
from .handlers.slash.chat import ChatCommands
from .handlers.slash.guests import GuestCommands
from .handlers.slash.home import HomeCommands, LinkCommand
from .handlers.slash.play import PlayCommands
from .handlers.slash.runner import SlashRunner
from .handlers.slash.seek import SeekCommand
from .handlers.slash.table import slash_commands
from .handlers.slash.toys import ToyCommands
from .handlers.slash.travel import TravelCommands
from .handlers.slash.weather import WeatherCommands
from .handlers.social import SocialHandlers
from .handlers.titles import TitleHandlers
from .handlers.using import UseHandler
from .invitations.invitations import Invitations
from .keeper import Keepers, KeeperServices
from .mail.newsdesk import Newsdesk
from .mail.post import Post
from .mail.visits import Visits
from .mechanisms.state_lag import StateLag
from .mechanisms.touches import Touches
from .metrics import Metrics
from .models.downloads import Downloads
from .models.files import ModelFiles
from .models.rights import ModelRights
from .models.uploads import Uploads
from .players.accounts import Accounts
from .players.bans import Bans
from .players.chat import ChatRoom
from .players.last_position import LastPositions
from .players.registry import Players
from .players.sides import Service, Sides
from .players.unsaved import UnsavedWrites
from .portals.graph import PortalGraph
from .portals.guns import Guns
from .props.carrying import Carriers
from .replication.sync import Replication
from .rooms.rooms import Rooms
from .store.invitations import InvitationStore
from .store.players import PlayerStore
from .store.zones import ZoneStore
from .voice.relay import VoiceRelay
from .workers import Workers
from .world import World
from .zones.avatars import Avatars
from .zones.channel import KeeperChannel
from .zones.directory import Directory
from .zones.entity_ids import EntityIds
from .zones.links import LinkUpdates
from .zones.names import ZoneNames
from .zones.privacy import Privacy
from .zones.reader import ZoneReader
from .zones.registry import Zones
from .zones.sight import Sight
from .zones.titles import ZoneTitles


class Server:
    """Only the host and the connections hold this whole."""

    def __init__(
        self,
        config: WorldConfig,
        catalogue: Catalogue,
        zone_store: ZoneStore,
        player_store: PlayerStore,
        invitation_store: InvitationStore,
        audit: AuditLog,
        console_secret: str,
    ) -> None:
        self.id, self.config = zone_store.world_id, config
        clock = self.clock = Clock()
        self._workers = loading, editing = Workers("loading"), Workers("editing")

        players = self.players = Players()
        chat = self.chat = ChatRoom(players)
        bans = self.bans = Bans(player_store)
        unsaved = self._unsaved = UnsavedWrites()
        positions = self.positions = LastPositions(player_store, players)
        accounts = self.accounts = Accounts(config, player_store, bans, positions, console_secret)

        sides, model_files = Sides(players), ModelFiles(zone_store.meshes, editing)
        model_rights = ModelRights(config.models, zone_store.models, player_store, chat)
        self.sides, self.model_files = sides, model_files
        self.side_services: dict[Purpose, Service] = {
            "download": Downloads(model_files).serve,
            "upload": Uploads(model_files, model_rights).serve,
        }

        channel = self.channel = KeeperChannel()
        names = ZoneNames(config, player_store, zone_store)
        titles = ZoneTitles(config, zone_store.titles)
        privacy, entity_ids = Privacy(player_store), EntityIds()
        zones = self.zones = Zones(catalogue, channel, loading)
        reader, sight = ZoneReader(zone_store, player_store, names, zones), Sight(zones, clock)
        link_updates = LinkUpdates(zones, reader, channel)
        avatars = self.avatars = Avatars(zones, channel, entity_ids, config.movement)
        replication = Replication(players, zones, avatars, sight, clock)
        graph = PortalGraph(zones, privacy)  # after those two, which must hear of an edit before its portals change
        services = KeeperServices(
            zones, channel, reader, zone_store, link_updates, entity_ids, sight, clock, config.climate, loading, editing
        )
        self.keepers = Keepers(config.zones, services)

        guns = self.guns = Guns(zones, privacy, channel)
        carriers, emotes = Carriers(zones, avatars, channel), Emotes(zones, avatars)
        teleports = self.teleports = Teleports(zones, avatars, carriers)
        access = Access(zones, privacy, graph, channel, player_store, zone_store.rooms)
        evictions = Evictions(zones, privacy, players, teleports, chat, names.spawn)
        history = History(zones, names, zone_store, channel, editing)
        links = GateLinks(zones, names, link_updates, channel, zone_store, player_store)
        rooms = Rooms(zones, channel, link_updates, players, positions, teleports, chat, zone_store.rooms, editing)
        follow_balances(channel, players)
        relay_announcements(channel, players, chat)
        state_lag, touches = StateLag(zones, avatars, clock), Touches(zones, avatars, guns, carriers, channel, clock)
        courses = zone_store.courses
        publishing = self._publishing = Publishing(zones, privacy, courses, loading)
        attempts = Attempts(zones, channel, players, chat, teleports, guns, touches, publishing, courses, clock)
        self._attempts = attempts
        self.world = World(
            clock, avatars, state_lag, touches, attempts, guns, carriers, self.keepers, zones, replication
        )
        voice = self.voice = VoiceRelay(config.voice, zones, chat, zone_store.places)
        self.side_services["voice"] = voice.serve
        self.metrics = Metrics(players.playing, players.connected, zones, voice.counts)

        sessions = self.sessions = Sessions(players, chat, avatars, guns, carriers, replication)
        invitations = self.invitations = Invitations(invitation_store, config.network.relays)
        inviting = self.inviting = InvitationHandlers(
            invitations, players, sessions, bans, audit, invite_only=config.invite_only
        )
        playing = CourseHandlers(attempts, publishing, players, zones, names, privacy, teleports, courses, loading)
        travel = TravelCommands(players, chat, zones, names, privacy, teleports)
        gallery, saving = GalleryHandlers(zone_store.gallery, chat, audit, editing), SavingHandlers(player_store)
        layouts = LayoutHandlers(players, chat, channel, links, audit)
        room_handlers = RoomHandlers(rooms, zones, names, accounts, privacy, links, travel)
        ground, decorating = GroundHandlers(zones, channel), DecoratingHandlers(zones, channel)
        post = Post(zone_store.mail, players, chat, accounts)
        self.visits = Visits(zone_store.mail, zone_store.places, players)
        link = LinkCommand(players, chat, accounts, zones, privacy, links, post)
        directory = Directory(zone_store, names, titles, privacy, zones)
        mail = MailHandlers(post, zone_store.mail)
        titling = TitleHandlers(titles, zone_store.titles, names, players, chat, audit)
        commands = slash_commands(
            travel,
            ChatCommands(players, chat, accounts, player_store, post),
            mail,
            HomeCommands(players, chat, accounts, access, evictions),
            link,
            room_handlers,
            BuildingCommands(history, accounts),
            ground,
            decorating,
            gallery,
            saving,
            titling,
            PlayCommands(names, channel, emotes, guns),
            SeekCommand(players, chat, zones, names, channel),
            GuestCommands(players, chat, zones, privacy, teleports),
            ToyCommands(players, zones, channel),
            playing,
            CourseInstaller(zones, channel, links, zone_store, names.spawn, editing),
            WeatherCommands(zones, names, channel, config.climate),
            AdminCommands(players, sessions, chat, accounts, bans, player_store, unsaved),
            inviting,
        )
        self.slash = SlashRunner(commands, names.configured, audit)
        starting_points = StartingPoints(zones, privacy, positions, chat, names.spawn)
        news = GardenNews(zone_store, players, chat, names, zones, clock, config.climate)
        welcome = cache(self._welcome)
        zones.on_catalogue.append(lambda changes: welcome.cache_clear())
        newsdesk = Newsdesk(zone_store, news, chat)
        self.login = Login(config, accounts, players, starting_points, sessions, invitations, newsdesk, welcome)
        handlers = (
            self.login,
            self.slash,
            inviting,
            SideHandlers(sides, voice),
            ModelHandlers(zones, zone_store.models, model_files, model_rights, audit, editing),
            SocialHandlers(players, chat, clock),
            PlaceHandlers(directory, zone_store.places, names, players, accounts, link, loading),
            ReportHandler(post, accounts, player_store, audit),
            OversightHandlers(players, chat, accounts, bans, privacy, saving, player_store),
            mail,
            GuestBookHandlers(post, zone_store.mail, zones, players, chat, audit),
            ActionHandlers(zones, guns, carriers, emotes),
            CostumeHandlers(zones, avatars, players, chat, self.model_files),
            playing,
            UseHandler(zones, channel, player_store, news),
            EditHandlers(zones, channel, history),
            layouts,
            gallery,
            saving,
            titling,
            MovingHandlers(zones, channel, rooms, links, layouts, zone_store, editing),
            GateHandlers(zones, links, saving),
            ground,
            decorating,
            room_handlers,
        )
        self.dispatcher = Dispatcher(handlers, replication, clock)
        self.jobs = Supervisor()
        self._jobs: dict[str, Callable[[], Awaitable[None]]] = {
            "ticking": partial(self.world.run, self.metrics),
            "saving positions": positions.keep_saving,
            "saving mechanisms and crops": partial(housekeeping.keep_saving, self.keepers.save),
            "counting plays": partial(housekeeping.keep_saving, publishing.save),
            "noting visitors": self.visits.keep_looking,
            "choosing voices": voice.keep_choosing,
            "retrying": partial(housekeeping.keep_retrying, unsaved, link_updates),
            "tidying": partial(housekeeping.keep_tidying, zone_store),
        }

    def start(self) -> None:
        for name, job in self._jobs.items():
            self.jobs.start(name, job)

    def stop_editing(self) -> None:
        """Make the edits that are being checked give up, so that stopping need not wait for them."""
        for workers in self._workers:
            workers.stopping = True

    async def save(self) -> None:
        """Store what is still only in memory, before stopping."""
        await self._unsaved.retry()
        await self.positions.save()
        await self.keepers.save()
        await self._attempts.finish_recording()
        await self._publishing.save()

    def close(self) -> None:
        self.jobs.close()
        for workers in self._workers:
            workers.close()

    def _welcome(self) -> Welcome:
        """The part of the answer to `hello` that is the same for everyone."""
        config = self.config
        return Welcome(
            world=config.name,
            name="",
            session=0,
            speeds=config.movement,
            pace=config.climate,
            rates=config.limits,
            catalogue=tuple(self.zones.catalogue),
            colours=None,
            pays=False,
            zones=tuple(config.zones),
            commands=self.slash.listing(),
        )
