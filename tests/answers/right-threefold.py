# sheet 7, question 1
from dataclasses import dataclass, replace

from hustings import Node


@dataclass
class Probe:
    label: int
    hops: int


@dataclass
class Reply:
    label: int


class Threefold(Node):
    distance = 1
    replies = 0

    def on_start(self):
        self.enter_phase()
        for port in self.ports:
            self.send(port, Probe(self.label, self.distance))

    def on_message(self, port, message):
        if isinstance(message, Reply) and message.label != self.label:
            self.send(1 - port, message)
        elif isinstance(message, Reply):
            self.replies += 1
            if self.replies % 2 == 0:
                self.distance *= 3
                self.on_start()
        elif message.label == self.label:
            self.win()
        elif message.label > self.label and message.hops > 1:
            self.send(1 - port, replace(message, hops=message.hops - 1))
        elif message.label > self.label:
            self.send(port, Reply(message.label))
