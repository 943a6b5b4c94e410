from dataclasses import dataclass

from hustings import NEXT, Node


@dataclass
class Candidate:
    label: int


@dataclass
class Elected:
    leader: int


class EveryoneHalts(Node):
    def __init__(self):
        self.halted = False

    def on_start(self):
        self.send(NEXT, Candidate(self.label))

    def on_message(self, port, message):
        assert not self.halted, "a message came after the node had halted"
        match message:
            case Candidate(label) if label > self.label:
                self.send(NEXT, message)
            case Candidate(label) if label == self.label:
                self.win()
                self.send(NEXT, Elected(leader=label))
            case Elected(leader):
                self.halted = True
                print(f"{self.label} halts")
                if leader != self.label:
                    self.lose(leader=leader)
                    self.send(NEXT, message)
