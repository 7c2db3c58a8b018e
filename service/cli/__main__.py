"""`python -m service.cli`: how the service starts its own child processes, whatever is on PATH."""

from service.cli import main
from service.runtime.children import behave_as_child

behave_as_child()
main(prog_name="pitwatch")
