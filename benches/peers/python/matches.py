from dataclasses import dataclass, replace

from hustings import Node


@dataclass(frozen=True)
class Probe:
    label: int
    hops: int


@dataclass(frozen=True)
class Reply:
    label: int


class HirschbergSinclair(Node):
    """With dataclasses and `match`."""

    def __init__(self):
        self.phase = 0
        self.replies = 0

    def on_start(self):
        for port in self.ports:
            self.send(port, Probe(label=self.label, hops=2**self.phase))

    def on_message(self, port, message):
        match message:
            case Probe(label=label) if label == self.label:
                self.win()
            case Probe(label, 1) if label > self.label:
                self.send(port, Reply(label))
            case Probe(label, hops) if label > self.label:
                self.send(1 - port, replace(message, hops=hops - 1))
            case Reply(label) if label != self.label:
                self.send(1 - port, message)
            case Reply():
                self.replies += 1
                if self.replies == 2:
                    self.phase, self.replies = self.phase + 1, 0
                    self.on_start()
