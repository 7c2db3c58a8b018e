"""Opens the storage at a replica's address."""

from pathlib import Path

from service.config.replica_address import FolderAddress, ReplicaAddress, S3Address, SftpAddress
from service.replica.folder_storage import FolderStorage
from service.replica.storage import Storage


def open_storage(address: ReplicaAddress, own_folder: Path) -> Storage:
    """Gives the storage, which connects on first use. What it must remember, it keeps in `own_folder`."""
    # The libraries for SFTP and S3 are slow to load, so only a venue that uses one loads it.
    match address:
        case FolderAddress():
            return FolderStorage(address.path, own_folder)
        case SftpAddress():
            from service.replica.sftp_storage import SftpStorage

            return SftpStorage(address, own_folder)
        case S3Address():
            from service.replica.s3_storage import S3Storage

            return S3Storage(address)
