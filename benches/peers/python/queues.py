from collections import deque
from enum import Enum, auto

from hustings import NEXT, PREV, Node


class State(Enum):
    ACTIVE = auto()
    PASSIVE = auto()
    LEADER = auto()


class Franklin(Node):
    """With deques, an enum and generator expressions."""

    def __init__(self):
        self.state = State.ACTIVE
        self.inbox = {port: deque() for port in (NEXT, PREV)}

    def on_start(self):
        for port in (NEXT, PREV):
            self.send(port, self.label)

    def on_message(self, port, label):
        self.inbox[port].append(label)
        while self.state == State.ACTIVE and all(len(queue) > 0 for queue in self.inbox.values()):
            self.decide(max(queue.popleft() for queue in self.inbox.values()))
        if self.state is State.PASSIVE:
            for source, queue in self.inbox.items():
                while queue:
                    self.send(1 - source, queue.popleft())

    def decide(self, rival):
        if rival == self.label:
            self.state = State.LEADER
            self.win()
        elif rival > self.label:
            self.state = State.PASSIVE
            self.lose()
        else:
            self.on_start()
