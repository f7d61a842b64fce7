"""A session's calls that send a model to the server, which keeps it as a draft until a kind is made of it."""

from typing import cast

from warpgarden_shared.protocol.transfer import Draft, Hash, Upload

from ..models.transfers import Progress, upload
from ..net.side_connection import SideConnection
from .base import Calls


class UploadCalls(Calls):
    """What is too large or not allowed is refused before it is sent. Cancelling a call stops its upload."""

    _uploads: SideConnection

    async def upload_model(self, bundle: bytes, progress: Progress | None = None) -> Draft:
        """Have a zip of a model's files imported. `progress` is told the share that has arrived, up to 1."""
        return cast(Draft, await upload(self._uploads, Upload("bundle", len(bundle)), bundle, Draft, progress))

    async def upload_mesh(self, packed: bytes, progress: Progress | None = None) -> str:
        """Send a mesh that has been imported already, and return its hash."""
        return cast(str, await upload(self._uploads, Upload("mesh", len(packed)), packed, Hash, progress))
