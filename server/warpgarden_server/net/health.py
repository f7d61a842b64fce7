"""What /healthz tells."""

from typing import NamedTuple

from ..server import Server


class Health(NamedTuple):
    is_good: bool
    words: str


def health_of(server: Server) -> Health:
    """A node's is for a load balancer. So it stays good in any trouble that the other nodes may have too."""
    fatal, failing = [] if server.world.is_ticking else ["stalled"], [f"{it} failing" for it in server.jobs.failing]
    if (membership := server.membership) is None:
        return Health(not (fatal or failing), ", ".join([*fatal, *failing]) or "ok")
    fatal += ["draining"] * server.is_draining + ["out of the cluster"] * membership.lost.is_set()
    if fatal:
        return Health(False, ", ".join(fatal))
    services = {"PostgreSQL": not membership.database.is_away, "NATS": membership.links.bus.is_connected}
    away = [f"{name} is away" for name, answers in services.items() if not answers]
    return Health(True, f"ok, but {', '.join([*away, *failing])}" if away or failing else "ok")
