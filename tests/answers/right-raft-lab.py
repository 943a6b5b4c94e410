# sheet 9, question 1
import random

from hustings import Node


class Raft(Node):
    stable = ("term", "vote")

    def __init__(self):
        self.term, self.vote = 0, None
        self.state, self.supporters = "follower", set()
        self.hears_leader = False

    def on_start(self):
        self.follow()

    def on_recover(self):
        self.follow()

    def follow(self, leader=None):
        self.state = "follower"
        self.lose(leader)
        self.cancel_timer("heartbeat")
        self.set_timer(random.randint(150, 300), "time-out")

    def tell_everyone(self, kind):
        for port in self.ports:
            self.send(port, (kind, self.term))

    def has_majority(self):
        return 2 * (len(self.supporters) + 1) > len(self.ports) + 1

    def become(self, state, kind):
        self.state, self.supporters = state, set()
        self.tell_everyone(kind)
        self.set_timer(random.randint(150, 300), "time-out")

    def on_timer(self, name):
        if name == "lease":
            self.hears_leader = False
        elif name == "heartbeat":
            self.tell_everyone("heartbeat")
            self.set_timer(50, "heartbeat")
        elif self.state != "leader":
            self.become("asking", "pre-request")
        elif self.has_majority():
            self.become("leader", "heartbeat")
        else:
            self.follow()

    def on_message(self, port, message):
        kind, term = message
        if term > self.term:
            self.term, self.vote = term, None
            self.follow()
        if term < self.term:
            if kind in ("pre-request", "request", "heartbeat"):
                self.send(port, ("refusal", self.term))
        elif kind == "pre-request":
            if self.state != "leader" and not self.hears_leader:
                self.send(port, ("pre-vote", term))
        elif kind == "request" and self.vote in (None, port):
            self.vote = port
            self.send(port, ("vote", term))
            self.follow()
        elif kind == "heartbeat":
            self.hears_leader = True
            self.set_timer(150, "lease")
            self.follow(self.neighbours[port])
            self.send(port, ("ack", term))
        elif (self.state, kind) in (("asking", "pre-vote"), ("candidate", "vote"), ("leader", "ack")):
            self.supporters.add(port)
            self.advance()

    def advance(self):
        if self.state == "asking" and self.has_majority():
            self.term, self.vote = self.term + 1, "me"
            self.become("candidate", "request")
        elif self.state == "candidate" and self.has_majority():
            self.win(term=self.term)
            self.become("leader", "heartbeat")
            self.set_timer(50, "heartbeat")
