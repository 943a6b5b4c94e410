from typing import NamedTuple

from hustings import NEXT, Node


class Token(NamedTuple):
    origin: int
    best: int
    hops: int


class LeLann(Node):
    """With a named tuple, a property and a helper object."""

    def __init__(self):
        self.tally = Tally()

    @property
    def is_best(self):
        return self.tally.best == self.label

    def on_start(self):
        self.tally.note(self.label)
        self.send(NEXT, Token(self.label, self.label, 0))

    def on_message(self, port, token):
        origin, best, hops = token
        self.tally.note(origin)
        if origin != self.label:
            self.send(NEXT, Token(origin=origin, best=max(best, self.label), hops=hops + 1))
        elif self.is_best:
            self.win()
        else:
            self.lose(leader=token.best)


class Tally:
    def __init__(self):
        self.seen = set()
        self.best = None

    def note(self, label):
        self.seen.add(label)
        if self.best is None or label > self.best:
            self.best = label
