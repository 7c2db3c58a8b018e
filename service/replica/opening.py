"""Opens the storage at a replica's address."""

from pathlib import Path

from service.config.replica_address import ReplicaAddress
from service.replica.folder_storage import FolderStorage
from service.replica.storage import Storage


def open_storage(address: ReplicaAddress, own_folder: Path) -> Storage:
    """Gives the storage, which connects on first use. What it must remember, it keeps in `own_folder`."""
    return FolderStorage(address.path)
