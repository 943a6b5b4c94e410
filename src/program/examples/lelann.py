from hustings import NEXT, Node


class LeLann(Node):
    """Every label goes all the way round, so every node sees them all."""

    def __init__(self):
        self.largest = self.label

    def on_start(self):
        self.send(NEXT, self.label)

    def on_message(self, port, label):
        if label != self.label:
            self.largest = max(self.largest, label)
            self.send(NEXT, label)
        elif self.largest == self.label:
            self.win()
        else:
            self.lose(leader=self.largest)
