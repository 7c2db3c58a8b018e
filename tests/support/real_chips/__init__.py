"""A seeded night in a casino whose chips are real, to set every figure of money against.

The people here move chips only as the real service's screens say, and sometimes wrongly. Nothing in this folder imports
`service.journal`, so it is an independent witness.

    chips.py    where the chips are, and what the people know of them
    clock.py    the wall clock and the gaming days
    story.py    the luck of the night, and what happened in it
    screens.py  the service, and how people give it a command
    casino.py   those four together, with a seed's games
    steps/      what people do
    checks/     what each page and file must then say
    night.py    one seed's steps and checks, in order
"""
