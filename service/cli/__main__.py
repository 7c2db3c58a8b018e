"""`python -m service.cli`: how the service starts its own child processes, whatever is on PATH."""

from service.cli import main

main(prog_name="pitwatch")
