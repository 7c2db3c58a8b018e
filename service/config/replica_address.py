"""The `replica` setting, which says where the venue's continuous copy goes."""

from pathlib import Path
from typing import NamedTuple


class FolderAddress(NamedTuple):
    path: Path

    def __str__(self) -> str:
        return str(self.path)


ReplicaAddress = FolderAddress
"""Its `str` names no secret."""


def replica_address(text: str, folder: Path) -> ReplicaAddress:
    """Reads an address, or raises ValueError. A relative path starts from `folder`."""
    return FolderAddress(folder.absolute() / Path(text).expanduser())
