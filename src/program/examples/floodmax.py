from hustings import Node


class FloodMax(Node):
    """Everyone floods the largest label seen, for as many rounds as the diameter."""

    def __init__(self):
        self.rounds = self.n - 1  # No connected network has a larger diameter.
        self.round = 0
        self.largest = self.label
        self.heard = [[] for _ in self.ports]  # A neighbour may be a round ahead.

    def on_start(self):
        self.next_round()

    def next_round(self):
        if self.round < self.rounds:
            self.round += 1
            for port in self.ports:
                self.send(port, self.largest)
        elif self.largest == self.label:
            self.win()
        else:
            self.lose(leader=self.largest)

    def on_message(self, port, label):
        self.heard[port].append(label)
        if all(self.heard):
            for labels in self.heard:
                self.largest = max(self.largest, labels.pop(0))
            self.next_round()
