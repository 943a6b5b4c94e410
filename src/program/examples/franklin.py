from hustings import NEXT, PREV, Node


class Franklin(Node):
    """In each round, only candidates that beat both their nearest rivals stay in."""

    def __init__(self):
        self.defeated = False
        self.heard = [[], []]  # By port. A rival may be a round ahead.

    def on_start(self):
        self.start_round()

    def start_round(self):
        self.send(NEXT, self.label)
        self.send(PREV, self.label)

    def on_message(self, port, label):
        self.heard[port].append(label)
        if not self.defeated and self.heard[NEXT] and self.heard[PREV]:
            rival = max(self.heard[NEXT].pop(0), self.heard[PREV].pop(0))
            if rival < self.label:
                self.start_round()
            elif rival == self.label:
                self.win()
            else:
                self.defeated = True
                self.lose()
        if self.defeated:
            for side, onward in ((NEXT, PREV), (PREV, NEXT)):
                while self.heard[side]:
                    self.send(onward, self.heard[side].pop(0))
