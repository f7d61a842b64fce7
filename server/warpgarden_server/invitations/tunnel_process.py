"""Running the tunnel's process, and starting it again if it dies."""

import asyncio
import json
import logging
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec

from warpgarden_network.tunnel_messages import PORT_IN_USE, TunnelReport, TunnelSettings
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

logger = logging.getLogger(__name__)

START_SECONDS, STOP_SECONDS, RESTART_SECONDS = 30.0, 4.0, 1.0


class TunnelProcess:
    def __init__(self, on_report: Callable[[], None]) -> None:
        self.report: TunnelReport | None = None  # the latest, from `start` until `stop`
        self._on_report = on_report
        self._process: Process | None = None
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self, settings: TunnelSettings) -> TunnelReport:
        if find_spec("iroh") is None:
            cause = "Invitations need iroh, which has no build for Intel Macs or for Windows on ARM."
            raise Refused("invalid", cause, "Give friends the world's address instead.")
        report = await self._launch(settings)
        self._tasks.append(asyncio.create_task(self._keep_running(settings._replace(ports=[report.port]))))
        return report

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._tasks, self.report = [], None
        await self._end_process()

    async def _launch(self, settings: TunnelSettings) -> TunnelReport:
        # Its input closes when this process ends, in whatever way, and then it ends too.
        command = [sys.executable, "-P", "-m", "warpgarden_network.tunnel"]
        self._process = process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
        assert process.stdin
        process.stdin.write(f"{json.dumps(settings)}\n".encode())
        with suppress(TimeoutError):
            if report := await asyncio.wait_for(self._read_report(), START_SECONDS):
                return report
        await self._end_process()
        if process.returncode == PORT_IN_USE:
            cause = f"The invitation needs UDP port {settings.ports[0]}, which another program is using."
            raise Refused("blocked", cause, "Stop that, or host on another port.")
        raise Refused("internal", "The invitation's tunnel did not start.", "The host's log says why.")

    async def _read_report(self) -> TunnelReport | None:
        assert self._process and self._process.stdout
        if not (line := await self._process.stdout.readline()):
            return None
        self.report = TunnelReport(*json.loads(line))
        self._on_report()
        return self.report

    async def _keep_running(self, settings: TunnelSettings) -> None:
        while True:
            while await self._read_report():
                pass
            await self._end_process()
            logger.warning("The invitation's tunnel has stopped, and is being started again.")
            told = ""
            while self._process is None:
                await asyncio.sleep(RESTART_SECONDS)
                try:
                    await self._launch(settings)
                except (Refused, OSError) as error:
                    if told != (told := plain(str(error))):
                        logger.warning("%s", told)

    async def _end_process(self) -> None:
        if process := self._process:
            assert process.stdin
            process.stdin.close()
            try:
                await asyncio.wait_for(process.wait(), STOP_SECONDS)
            except TimeoutError:
                process.kill()
                await process.wait()
            self._process = None
