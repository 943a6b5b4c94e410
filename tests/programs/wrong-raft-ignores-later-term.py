# question: {"topology": "complete:3", "elect": "any", "terms": 1}
# fails on: {"labels": [-39, -31, -35, -33, -37], "seed": 749677, "topology": "complete:5", "faults": "crash:3@410-419,partition:0@671-1487", "until": 12000}
import random

from hustings import Node


class Raft(Node):
    """On a time-out, start a new term and ask for votes. A majority makes a leader."""

    elects = "any"
    stable = ("term", "vote")

    def __init__(self):
        self.term = 0
        self.vote = None  # The port that has this term's vote, or "me".
        self.voters = set()  # Empty unless this node is a candidate.
        self.leading = False

    def on_start(self):
        self.follow()
        self.wait()

    def on_recover(self):
        self.on_start()

    def follow(self, leader=None):
        self.voters, self.leading = set(), False
        self.lose(leader)

    def wait(self):
        self.set_timer(random.randint(150, 300))

    def tell_everyone(self, kind):
        for port in self.ports:
            self.send(port, (kind, self.term))

    def on_timer(self, name):
        if self.leading:
            self.tell_everyone("heartbeat")
            self.set_timer(50)
        else:
            self.term, self.vote, self.voters = self.term + 1, "me", set()
            self.tell_everyone("request")
            self.wait()
            self.count("me")

    def count(self, voter):
        self.voters.add(voter)
        if 2 * len(self.voters) > len(self.ports) + 1:
            self.voters, self.leading = set(), True
            self.win(term=self.term)
            self.on_timer(None)

    def on_message(self, port, message):
        kind, term = message
        deposed = self.leading and term > self.term
        if term > self.term:
            self.term, self.vote = term, None
        if term < self.term:
            if kind in ("request", "heartbeat"):
                self.send(port, ("refusal", self.term))
        elif kind == "request" and self.vote in (None, port):
            self.vote = port
            self.send(port, ("vote", term))
            self.wait()
        elif kind == "heartbeat":
            self.follow(self.neighbours[port])
            self.wait()
        elif kind == "vote" and self.voters:
            self.count(port)
        elif deposed:
            self.wait()
