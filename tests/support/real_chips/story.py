"""A night's luck, and the story of what happened in it."""

from collections import Counter
from itertools import count
from random import Random


class NotNow(Exception):
    """A step cannot be taken as things stand."""


def need(condition):
    if not condition:
        raise NotNow


class NightStory:
    def __init__(self, seed):
        self.random = Random(seed)
        self.story = []  # its lines
        self.happened = Counter()
        self.numbers = count(1)  # for requests and slips

    def chance(self, share):
        return self.random.random() < share

    def pick(self, choices):
        """Gives one of the choices. If there is none, the step cannot be taken."""
        choices = list(choices)
        need(choices)
        return self.random.choice(choices)

    def amount(self, most=60):
        """Gives some whole pounds."""
        return 100 * self.random.randint(1, most)

    def note(self, what, detail=""):
        """Puts something that has happened within a step into the story, and counts it."""
        self.story.append(f"      ({what}) {detail}")
        self.happened[what] += 1
