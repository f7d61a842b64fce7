"""Every slash command, in the order in which /help lists them."""

from functools import partial

from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS

from ...courses.installer import CourseInstaller
from ..building.decorating import DecoratingHandlers
from ..building.gallery import GalleryHandlers
from ..building.ground import GroundHandlers
from ..building.saving import SavingHandlers
from ..courses import CourseHandlers
from ..joining.invitations import InvitationHandlers
from ..mail import MailHandlers
from ..rooms import RoomHandlers
from ..titles import TitleHandlers
from .admin import AdminCommands
from .building import BuildingCommands
from .chat import ChatCommands
from .guests import GuestCommands
from .home import HomeCommands
from .link import LinkCommand
from .play import PlayCommands
from .runner import SlashCommand
from .seek import SeekCommand
from .toys import ToyCommands
from .travel import TravelCommands
from .weather import WeatherCommands

_for_admins = partial(SlashCommand, admin=True)


def slash_commands(
    travel: TravelCommands,
    chat: ChatCommands,
    mail: MailHandlers,
    home: HomeCommands,
    link: LinkCommand,
    rooms: RoomHandlers,
    building: BuildingCommands,
    ground: GroundHandlers,
    decorating: DecoratingHandlers,
    gallery: GalleryHandlers,
    saving: SavingHandlers,
    titles: TitleHandlers,
    play: PlayCommands,
    seek: SeekCommand,
    guests: GuestCommands,
    toys: ToyCommands,
    courses: CourseHandlers,
    installer: CourseInstaller,
    weather: WeatherCommands,
    admin: AdminCommands,
    invitations: InvitationHandlers,
) -> list[SlashCommand]:
    return [
        SlashCommand("/who", "list who is playing, and where", chat.who),
        SlashCommand("/visit ZONE", "go to a zone, or by a player's name to their planet", travel.visit),
        SlashCommand("/meet NAME", "go to where a player is", travel.meet),
        SlashCommand("/home", "go to your home", travel.home),
        SlashCommand("/unstuck", "get out of wherever you are", travel.unstuck, budget="unstuck"),
        SlashCommand("/w NAME TEXT...", "whisper", chat.whisper, budget="chat"),
        SlashCommand("/mail [NAME TEXT...]", "leave someone a letter, or read yours", mail.slash, budget="chat"),
        *(SlashCommand(f"/{it}", "make that gesture", partial(play.emote, gesture=it)) for it in GESTURE_SECONDS),
        SlashCommand("/block NAME", "stop hearing someone's chat", partial(chat.block, blocked=True)),
        SlashCommand("/unblock NAME", "hear it again", partial(chat.block, blocked=False)),
        SlashCommand("/link NAME", "join your planet to theirs with gates", link.link),
        SlashCommand("/trust NAME", "let them build in all of your place", partial(home.trust, trusted=True)),
        SlashCommand("/untrust NAME", "take that back", partial(home.trust, trusted=False)),
        SlashCommand("/close", "close your planet, home and rooms to visitors", partial(home.close, closed=True)),
        SlashCommand("/open", "open them again", partial(home.close, closed=False)),
        SlashCommand("/portals clear|forbid|allow", "decide about others' portals in your place", home.portals),
        SlashCommand("/title [TEXT...]", "give this place a title, or take it away", titles.slash, budget="chat"),
        SlashCommand("/room NAME [X Y Z]", "make a room, go to it, or resize it", rooms.room, audited=True),
        SlashCommand("/rooms [NAME]", "list your rooms", rooms.rooms),
        SlashCommand("/roomgate NAME", "join where you stand to a room of yours with gates", rooms.gate),
        SlashCommand("/renameroom NAME NEW", "rename a room", rooms.rename, audited=True),
        SlashCommand("/deleteroom NAME [confirm]", "delete a room, and get its coins back", rooms.delete, audited=True),
        SlashCommand("/planet [theme|radius|water] [VALUE]", "change your planet, or tell how it is", ground.slash),
        SlashCommand(
            "/decorate [wallpaper|floor|ceiling] [LOOK...]", "give this room a pattern or a colour", decorating.slash
        ),
        SlashCommand("/undo", "take back your latest edit", building.undo, budget="edits"),
        SlashCommand("/redo", "take back your latest undo", building.redo, budget="edits"),
        SlashCommand("/save NAME", "save this zone as a layout on your machine", building.on_client),
        SlashCommand("/load NAME", "replace what you may change here with a layout", building.on_client),
        SlashCommand("/share NAME", "put a layout of yours in this world's gallery", building.on_client),
        SlashCommand("/unshare NAME...", "take it down again", gallery.slash),
        SlashCommand("/saving forbid|allow", "decide whether strangers may save your place", saving.slash),
        SlashCommand("/clearportals", "close both of your portals", play.clear_portals, budget="shots"),
        SlashCommand("/play ZONE [NAME]", "start a course, or ask a friend to play it with you", courses.play),
        SlashCommand("/restart", "start your course anew", courses.restart),
        SlashCommand("/giveup", "leave your course, and go back to where you were", courses.give_up),
        SlashCommand(
            "/publish [TITLE...]", "list the course that you are in, once you have finished it", courses.publish
        ),
        SlashCommand("/unpublish [ZONE]", "take it, or another of yours, off the list", courses.unpublish),
        SlashCommand("/seek [next|stop]", "start hide-and-seek as the seeker, or the next round; or stop", seek.seek),
        SlashCommand("/gather [NAMES...]", "ask those here to follow you, or those players to come", guests.gather),
        SlashCommand("/sendhome NAME", "send a guest out of your place", guests.send_home),
        SlashCommand("/ball", "put out a ball", toys.ball),
        SlashCommand("/fireworks", "light fireworks", toys.fireworks),
        SlashCommand(
            "/time [ZONE] HOUR",
            "set your planet's hour, from 0 to 1, or hold or run",
            weather.time,
            audited=True,
        ),
        SlashCommand(
            "/weather [ZONE] clear|cloudy|rain|snow", "change your planet's weather", weather.weather, audited=True
        ),
        _for_admins("/invitation [new|off]", "get a link for friends, renew it or close it", invitations.slash),
        _for_admins("/announce TEXT...", "tell everyone in the world", guests.announce),
        _for_admins("/op NAME", "make a player an admin", partial(admin.op, admin=True)),
        _for_admins("/deop NAME", "take that back", partial(admin.op, admin=False)),
        _for_admins("/kick NAME [REASON...]", "end their session", admin.kick),
        _for_admins("/mute NAME", "stop their chat", partial(admin.mute, muted=True)),
        _for_admins("/unmute NAME", "let them chat again", partial(admin.mute, muted=False)),
        _for_admins("/ban NAME|ADDRESS [REASON...]", "keep them out", admin.ban),
        _for_admins("/unban NAME|ADDRESS", "let them in again", admin.unban),
        _for_admins("/bans", "list who is banned", admin.bans),
        _for_admins("/whois NAME", "tell their latest address", admin.whois),
        _for_admins("/invite NAME", "let a name into an invite-only world", partial(admin.invite, invited=True)),
        _for_admins("/uninvite NAME", "take that back", partial(admin.invite, invited=False)),
        _for_admins("/rollback NAME MINUTES", "take back their recent edits", building.roll_back),
        _for_admins("/resetsecret NAME", "make a new secret for a name, from the console", admin.reset_secret),
        _for_admins("/tp NAME ZONE X Y Z", "put a player's feet at a point", travel.teleport),
        _for_admins("/prop ZONE cube|ball X Y Z [VX VY VZ]", "make a prop", play.prop),
        _for_admins("/resetprops ZONE", "put a zone's props back as world.toml has them", play.reset_props),
        _for_admins("/addcourses", "add the eight built-in courses, and a gate to their hall", installer.add_courses),
    ]
