"""The handlers of requests and of slash commands, each with the parts that it uses."""

from collections.abc import Callable

from warpgarden_shared.protocol.results import Welcome

from ..audit import AuditLog
from ..courses.installer import CourseInstaller
from ..handlers.actions import ActionHandlers
from ..handlers.building.decorating import DecoratingHandlers
from ..handlers.building.edits import EditHandlers
from ..handlers.building.gallery import GalleryHandlers
from ..handlers.building.gates import GateHandlers
from ..handlers.building.ground import GroundHandlers
from ..handlers.building.layouts import LayoutHandlers
from ..handlers.building.models import ModelHandlers
from ..handlers.building.moving_places import MovingHandlers
from ..handlers.building.saving import SavingHandlers
from ..handlers.costumes import CostumeHandlers
from ..handlers.courses import CourseHandlers
from ..handlers.guest_books import GuestBookHandlers
from ..handlers.joining.invitations import InvitationHandlers
from ..handlers.joining.login import Login
from ..handlers.joining.sides import SideHandlers
from ..handlers.joining.starting_points import StartingPoints
from ..handlers.mail import MailHandlers
from ..handlers.moderation import Moderation
from ..handlers.oversight import OversightHandlers
from ..handlers.places import PlaceHandlers
from ..handlers.reports import ReportHandler
from ..handlers.rooms import RoomHandlers
from ..handlers.slash.admin import AdminCommands
from ..handlers.slash.building import BuildingCommands
from ..handlers.slash.chat import ChatCommands
from ..handlers.slash.guests import GuestCommands
from ..handlers.slash.home import HomeCommands
from ..handlers.slash.link import LinkCommand
from ..handlers.slash.play import PlayCommands
from ..handlers.slash.runner import SlashRunner
from ..handlers.slash.seek import SeekCommand
from ..handlers.slash.table import slash_commands
from ..handlers.slash.toys import ToyCommands
from ..handlers.slash.travel import TravelCommands
from ..handlers.slash.weather import WeatherCommands
from ..handlers.social import SocialHandlers
from ..handlers.titles import TitleHandlers
from ..handlers.using import UseHandler
from .parts import Parts


class Handlers:
    """Those that serve both requests and slash commands, or that another one calls, are made first."""

    def __init__(self, parts: Parts, audit: AuditLog, welcome: Callable[[], Welcome]) -> None:
        p, store = parts, parts.zone_store
        self.inviting = InvitationHandlers(
            p.invitations, p.nodes, p.players, p.sessions, p.bans, audit, invite_only=p.config.invite_only
        )
        self._playing = CourseHandlers(
            p.attempts, p.publishing, p.roster, p.zones, p.names, p.privacy, store.courses, p.loading
        )
        self._moderation = Moderation(
            p.players, p.roster, p.sessions, p.chat, p.decisions, p.nodes, invite_only=p.config.invite_only
        )
        self._travel = TravelCommands(
            p.players, p.roster, p.meetings, p.zones, p.names, p.privacy, p.teleports, p.nodes
        )
        self._gallery = GalleryHandlers(store.gallery, p.chat, audit, p.editing)
        self._saving = SavingHandlers(p.player_store, p.privacy, p.decisions)
        self._layouts = LayoutHandlers(p.players, p.chat, p.channel, p.links, audit)
        self._rooms = RoomHandlers(p.rooms, p.zones, p.names, p.accounts, p.privacy, p.links, self._travel, p.chat)
        self._ground = GroundHandlers(p.zones, p.channel)
        self._decorating = DecoratingHandlers(p.zones, p.channel)
        self._link = LinkCommand(p.roster, p.link_offers, p.chat, p.accounts, p.zones, p.privacy, p.links, p.post)
        self._mail = MailHandlers(p.post, store.mail)
        self._titling = TitleHandlers(p.titles, store.titles, p.names, p.players, p.chat, p.rereads, audit)

        self.slash = self._slash_runner(p, audit)
        starts = StartingPoints(p.zones, p.privacy, p.positions, p.meetings, p.nodes, p.names.spawn)
        self.login = Login(p.config, p.accounts, p.roster, starts, p.sessions, p.invitations, p.newsdesk, welcome)
        self.of_requests = self._of_requests(p, audit)

    def _slash_runner(self, p: Parts, audit: AuditLog) -> SlashRunner:
        commands = slash_commands(
            self._travel,
            ChatCommands(p.roster, p.chat, p.accounts, p.player_store, p.post),
            self._mail,
            HomeCommands(p.chat, p.accounts, p.access, p.evictions),
            self._link,
            self._rooms,
            BuildingCommands(p.history, p.accounts),
            self._ground,
            self._decorating,
            self._gallery,
            self._saving,
            self._titling,
            PlayCommands(p.names, p.channel, p.emotes, p.guns),
            SeekCommand(p.players, p.roster, p.chat, p.zones, p.names, p.channel, p.nodes),
            GuestCommands(p.players, p.roster, p.chat, p.zones, p.privacy, p.teleports, p.nodes),
            ToyCommands(p.players, p.zones, p.channel, p.nodes.id),
            self._playing,
            CourseInstaller(p.zones, p.channel, p.links, p.zone_store, p.names.spawn, p.editing),
            WeatherCommands(p.zones, p.names, p.channel, p.config.climate),
            AdminCommands(p.accounts, p.bans, p.decisions, self._moderation),
            self.inviting,
        )
        return SlashRunner(commands, p.names.configured, audit)

    def _of_requests(self, p: Parts, audit: AuditLog) -> tuple[object, ...]:
        store = p.zone_store
        return (
            self.login,
            self.slash,
            self.inviting,
            SideHandlers(p.sides, p.voice),
            ModelHandlers(p.zones, p.kind_updates, store.models, p.model_files, p.model_rights, audit, p.editing),
            SocialHandlers(p.roster, p.chat, p.clock),
            PlaceHandlers(p.directory, store.places, p.names, p.roster, p.accounts, p.link_offers, p.loading),
            ReportHandler(p.post, p.accounts, p.player_store, audit),
            OversightHandlers(self._moderation, p.accounts, p.bans, p.privacy, self._saving, p.player_store),
            self._mail,
            GuestBookHandlers(p.post, store.mail, p.zones, p.roster, p.chat, audit),
            ActionHandlers(p.zones, p.guns, p.carriers, p.emotes),
            CostumeHandlers(p.zones, p.avatars, p.roster, p.chat, p.model_files),
            self._playing,
            UseHandler(p.zones, p.channel, p.player_store, p.garden_news),
            EditHandlers(p.zones, p.channel, p.history, p.chat),
            self._layouts,
            self._gallery,
            self._saving,
            self._titling,
            MovingHandlers(p.zones, p.channel, p.rooms, p.links, self._layouts, store, p.editing),
            GateHandlers(p.zones, p.links, self._saving),
            self._ground,
            self._decorating,
            self._rooms,
        )
