"""Copies the third-party scripts and fonts pinned in package.json into the pages. Casino networks reach no CDN."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FILES = {
    "DejaVuSans.ttf": "dejavu-fonts-ttf/ttf/DejaVuSans.ttf",
    "DejaVuSans-Bold.ttf": "dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf",
    "DejaVu.LICENSE": "dejavu-fonts-ttf/LICENSE",
    "inter.woff2": "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
    "inter.LICENSE": "@fontsource-variable/inter/LICENSE",
    "htm.LICENSE": "htm/LICENSE",
    "preact.LICENSE": "preact/LICENSE",
    "socket.io.LICENSE": "socket.io-client/LICENSE",
}
MODULES = {
    "htm.js": ("htm", "dist/htm.mjs"),
    "preact.js": ("preact", "dist/preact.mjs"),
    "preact-hooks.js": ("preact/hooks", "dist/hooks.mjs"),
    "socket.io.esm.min.js": ("socket.io-client", "dist/socket.io.esm.min.js"),
}


def copy_module(source: Path, copy: Path, package: str) -> None:
    # A bare import would need an import map, which is an inline script, and the content security policy allows none.
    copy.write_bytes(source.read_bytes().replace(b'from"preact"', b'from"./preact.js"'))
    types = f'export * from "{package}";\nexport {{ default }} from "{package}";\n'
    copy.with_suffix(".d.ts").write_text(types)


class CopyScripts(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        vendor = root / "templates" / "static" / "vendor"
        wanted = (root / "package.json").read_text()
        copied = vendor / "package.json"
        if copied.exists() and copied.read_text() == wanted:
            return
        if not (npm := shutil.which("npm")):
            raise RuntimeError("Building Pitwatch needs npm on PATH. A built wheel does not.")
        vendor.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "package.json").write_text(wanted)
            install = [npm, "install", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
            subprocess.run(install, cwd=scratch, check=True)
            for name, source in FILES.items():
                shutil.copy(Path(scratch, "node_modules", source), vendor / name)
            for name, (package, source) in MODULES.items():
                copy_module(Path(scratch, "node_modules", package, source), vendor / name, package)
        copied.write_text(wanted)
