"""`python -m service.cli`: how the service starts its own child processes, whatever is on PATH."""

from service.basics.processes import begin_command
from service.cli import main

begin_command()
main(prog_name="pitwatch")
