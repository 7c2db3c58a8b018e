"""Lints and type-checks the pages' scripts: every one that unchecked_scripts.txt does not list."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
STATIC = Path("templates/static")
LIST = Path("tools/unchecked_scripts.txt")


def run(tool: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ROOT / "node_modules/.bin" / tool, *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True)


def type_errors(unchecked: set[Path]) -> list[str]:
    """TypeScript reports on every script that a checked one imports, and has no setting to leave some out."""
    checked = run("tsc", "--pretty", "false")
    if checked.returncode and not checked.stdout:
        return ["tsc failed."]
    errors = checked.stdout.replace("\n ", " ").splitlines()
    return [error for error in errors if Path(error.partition("(")[0]) not in unchecked]


def main() -> int:
    unchecked = {STATIC / line for line in (ROOT / LIST).read_text().splitlines() if not line.startswith("#")}
    scripts = {path.relative_to(ROOT) for path in (ROOT / STATIC).rglob("*.js") if path.parent.name != "vendor"}
    problems = [f"{LIST} lists {path}, which is gone." for path in sorted(unchecked - scripts)] + type_errors(unchecked)
    linted = run("eslint", *sorted(scripts - unchecked))
    print(*problems, linted.stdout, sep="\n", end="")
    print(f"Checked {len(scripts - unchecked)} of {len(scripts)} scripts.")
    return 1 if problems or linted.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
