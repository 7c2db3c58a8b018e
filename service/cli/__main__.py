"""`python -m service.cli`: how the service starts its own child processes, whatever is on PATH."""

from service.children import behave_as_child
from service.cli import main

behave_as_child()
main(prog_name="pitwatch")
