from enum import IntEnum

from hustings import NEXT, Node


class Kind(IntEnum):
    ELECTION = 1
    ELECTED = 2


class Message:
    def __init__(self, kind, rank):
        self.kind = kind
        self.rank = rank


class ChangRoberts(Node):
    """With a plain class for messages, an `IntEnum`, a table of handlers and pairs as ranks."""

    def __init__(self):
        self.rank = (0, self.label)
        self.handlers = {Kind.ELECTION: self.on_election_message, Kind.ELECTED: self.on_elected}

    def on_start(self):
        self.send(NEXT, Message(Kind.ELECTION, self.rank))

    def on_message(self, port, message):
        self.handlers[message.kind](message)

    def on_election_message(self, message):
        if message.rank > self.rank:
            self.send(NEXT, message)
        elif message.rank == self.rank:
            self.win()
            self.send(NEXT, Message(Kind.ELECTED, self.rank))

    def on_elected(self, message):
        if message.rank != self.rank:
            self.lose(message.rank[1])
            self.send(NEXT, message)
