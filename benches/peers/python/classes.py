from dataclasses import dataclass

from hustings import NEXT, Node


@dataclass
class Election:
    label: int
    hops: int


class ChangRoberts(Node):
    def on_start(self):
        self.send(NEXT, Election(self.label, 1))

    def on_message(self, port, message):
        if message.label > self.label:
            self.lose()
            self.send(NEXT, Election(message.label, message.hops + 1))
        elif message.label == self.label:
            self.win()
