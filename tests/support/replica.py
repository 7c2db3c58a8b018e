"""A venue's side files and their replica in a folder, with no ledger copy and so no Litestream."""

import shutil

from hardware.decks import write_deck
from hardware.readings import CARDS
from service.config.game_file import SHIPPED
from service.config.settings import load_config
from service.ledger.personal import PersonalFile
from service.ledger.signing import signing_key
from service.replica.file_set import FileSet
from service.replica.files import FileCopy
from service.replica.files_fetch import fetch_files
from service.replica.folder_storage import FolderStorage
from service.replica.keys import own_key, set_passphrase
from service.replica.servers import Server, servers_in
from service.replica.storage import ReplicaFailed

PASSPHRASE = "walnut lantern orbit quay"
GAME_TEXT = SHIPPED["three_card_poker"].read_text().replace("name: three_card_poker", "name: island_stud")
DECK = {f"TAG{number:04}": card for number, card in enumerate(CARDS)}


class WatchedStorage(FolderStorage):
    """Counts what is asked of it, and fails once it has made `changes_left` more changes."""

    def __init__(self, root):
        super().__init__(root)
        self.root = root
        self.calls = self.bytes_written = 0
        self.changes_left = None
        self.before_read = self.before_change = None

    def _change(self):
        self.calls += 1
        if self.before_change:
            self.before_change()
        if self.changes_left == 0:
            raise ReplicaFailed("The link is cut.")
        if self.changes_left:
            self.changes_left -= 1

    def read(self, name):
        self.calls += 1
        if self.before_read:
            self.before_read(name)
        return super().read(name)

    def names(self, folder=""):
        self.calls += 1
        return super().names(folder)

    def write(self, name, content):
        self._change()
        self.bytes_written += len(content)
        super().write(name, content)

    def delete(self, name):
        self._change()
        super().delete(name)

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


class CopiedVenue:
    """A server whose files are copied whenever the test calls `refresh`."""

    def __init__(self, config, storage, server=None):
        self.config, self.storage = config, storage
        self.folder = config.path.parent
        self.server = server or Server.new(1, "venue")
        self.personal = PersonalFile(config.database)
        self._fetches = 0
        if not own_key(config.database):
            set_passphrase(config.database, PASSPHRASE)
        signing_key(config.signing_key_path)
        self.restart()

    @classmethod
    def made_in(cls, top, settings=""):
        """The venue is in `top/venue`, with `games/stud.yaml` and `deck.csv` for the settings to name."""
        folder = top / "venue"
        (folder / "games").mkdir(parents=True)
        (folder / "games" / "stud.yaml").write_text(GAME_TEXT)
        write_deck(folder / "deck.csv", DECK)
        (folder / "config.yaml").write_text(f"replica: {top / 'replica'}\n{settings}")
        return cls(load_config(folder / "config.yaml"), WatchedStorage(top / "replica"))

    def restart(self):
        self.copy = FileCopy(self.config, self.server)

    def refresh(self):
        return self.copy.refresh(self.storage)

    def fetch(self, passphrase=PASSPHRASE, **options):
        """Fetches into a new folder, moves that as `recover` may, and gives its configuration and the notes."""
        self._fetches += 1
        final = self.storage.root.with_name(f"new-{self.server.number}-{self._fetches}")
        draft = final / "draft"
        draft.mkdir(parents=True)
        fetched = fetch_files(FolderStorage(self.storage.root), servers_in(self.storage), passphrase, draft, **options)
        for path in draft.iterdir():
            shutil.move(path, final)
        draft.rmdir()
        return load_config(final / fetched.config_path.name), fetched.notes

    def fetched_names(self):
        return PersonalFile(self.fetch()[0].database).names()

    def successor(self, **options):
        config, _ = self.fetch(**options)
        return CopiedVenue(config, self.storage, Server.new(self.server.number + 1, self.server.venue_id))

    def all_unsealed(self):
        """Gives all that somebody with the passphrase can read of this server's folder, whether listed or not."""
        place, key = FileSet(self.storage, self.server), own_key(self.config.database)
        return b"".join(place.read_block(key, name) for name in place.present_blocks())
