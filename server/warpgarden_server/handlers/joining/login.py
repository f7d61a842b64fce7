"""`hello`: from a name and a secret to a player who stands where they last stood."""

from collections.abc import Callable

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import look_of
from warpgarden_shared.gameplay.outfits import first_outfit
from warpgarden_shared.protocol.requests import Hello, player_name
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.text import CONSOLE_NAME, name_key

from ...config import WorldConfig
from ...invitations.invitations import Invitations
from ...mail.newsdesk import Missed, Newsdesk
from ...players.accounts import Accounts, has_secret
from ...players.chat import Member
from ...players.player import Player, PlayerConnection, PlayerRole
from ...players.roster import Roster
from ...portals.guns import Gun
from ...replication.outbox import Outbox
from ...store.players import Account
from ..dispatch import handles
from .sessions import Sessions
from .starting_points import StartingPoints


class Login:
    def __init__(
        self,
        config: WorldConfig,
        accounts: Accounts,
        roster: Roster,
        starting_points: StartingPoints,
        sessions: Sessions,
        invitations: Invitations,
        news: Newsdesk,
        welcome: Callable[[], Welcome],
    ) -> None:
        """`welcome` gives what is the same for every player."""
        self._config, self._accounts, self._roster, self._invitations = config, accounts, roster, invitations
        self._starting_points, self._sessions, self._welcome = starting_points, sessions, welcome
        self._news = news

    async def log_in(self, hello: Hello, connection: PlayerConnection, outbox: Outbox) -> tuple[Player, Welcome]:
        """Nothing is sent to the player until the caller next awaits, so the welcome can go first."""
        name = player_name(hello.name)
        if hello.avatar and not hello.zones:
            raise Refused("invalid", "hello: an avatar needs its zones.")
        known = await self._accounts.find(name)
        inviter = self._inviter_of(connection, name, known, hello.secret)
        if hello.resumes and not known:
            raise Refused("not_found", f"Nobody called {name!r} has joined this world.")
        self._check_room(hello, name, known)  # also before authenticating, so that a refusal claims no name
        account = await self._accounts.authenticate(name, known, hello.secret, connection.address)
        missed = await self._news.take(account.name, resumes=bool(hello.resumes)) if hello.avatar else Missed()
        live, body = None, None
        while hello.zones and not (live and self._starting_points.admits(live, account)):
            to_meet = inviter if hello.avatar and not hello.resumes else None
            live, body = await self._starting_points.find(account, to_meet, hello)
            with live.kept_loaded():
                account, role, blocked = await self._accounts.finish(account, hello.secret, connection.address)
        if not hello.zones:
            account, role, blocked = await self._accounts.finish(account, hello.secret, connection.address)

        self._check_room(hello, name, account)
        resumed = hello.resumes.session if hello.resumes else None
        session, login = self._sessions.make_way(account.name, resumed, has_avatar=hello.avatar)
        look, outfit = hello.look or look_of(account.name), hello.outfit or first_outfit(account.name, hello.look)
        avatar = None
        if body and hello.avatar:
            avatar = self._sessions.new_avatar(account.name, body, look, outfit, hello.costume)
        pays = self._config.coins.enabled and role is not PlayerRole.CONSOLE
        player = Player(
            account.name,
            role,
            connection,
            session,
            avatar,
            self._starting_points.spawn,
            pays,
            account.coins or 0,
            hello.zones,
            login,
        )
        heard = max(hello.resumes) if hello.resumes else None
        gun = self._sessions.join(player, Member(account.muted, blocked), heard, outbox)
        self._news.tell(player, missed, resumes=bool(hello.resumes))
        return player, self._welcome_for(player, gun)

    @handles(Hello)
    async def hello_again(self, player: Player, request: Hello) -> None:
        raise Refused("forbidden", "You have said hello already.")

    def _inviter_of(self, connection: PlayerConnection, name: str, known: Account | None, secret: str) -> str | None:
        """Whose link a guest has come by. One that has been withdrawn is good only with a name that is theirs."""
        if connection.guest is None:
            return None
        if name_key(name) == CONSOLE_NAME:
            raise Refused("forbidden", "The console cannot be reached by an invitation.", "Choose another name.")
        inviter = self._invitations.inviter_of(connection.guest.token)
        if inviter is None and not (known and has_secret(known, secret)):
            raise Refused("forbidden", "That invitation has been withdrawn.", "Ask your friend for a new one.")
        return inviter

    def _check_room(self, hello: Hello, name: str, account: Account | None) -> None:
        limit = self._config.limits.players
        if account and account.admin:  # or a full world could not be moderated
            return
        if hello.avatar and len(self._roster) >= limit and not self._roster.find(name):
            raise Refused("limit", f"This world is full: it takes {limit} at a time.", "Try again later.")

    def _welcome_for(self, player: Player, gun: Gun | None) -> Welcome:
        own = {"name": player.name, "session": player.session, "pays": player.pays, "colours": gun and gun.colours}
        return self._welcome().model_copy(update=own | ({"rates": None} if player.is_console else {}))
