from hustings import Node


class DimensionExchange(Node):
    def __init__(self):
        self.largest = self.label
        self.dimension = 0
        self.early = {}

    def on_start(self):
        self.send(0, self.largest)

    def on_message(self, port, label):
        self.early[port] = label
        while self.dimension in self.early:
            self.largest = max(self.largest, self.early.pop(self.dimension))
            self.dimension += 1
            if self.dimension < len(self.ports):
                self.send(self.dimension, self.largest)
            elif self.largest == self.label:
                self.win()
            else:
                self.lose(leader=self.largest)
