from hustings import NEXT, Node


class ChangRoberts(Node):
    def on_start(self):
        self.send(NEXT, ("election", self.label, 1))

    def on_message(self, port, message):
        kind, label, hops = message
        if label > self.label:
            self.lose()
            self.send(NEXT, (kind, label, hops + 1))
        elif label == self.label:
            self.win()
