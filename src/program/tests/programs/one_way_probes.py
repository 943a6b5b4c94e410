from hustings import NEXT, Node


class OneWayProbes(Node):
    """A probe cannot turn back, so its reply goes on round the ring."""

    def __init__(self):
        self.reach = 1

    def on_start(self):
        self.send(NEXT, ("probe", self.label, self.reach))

    def on_message(self, port, message):
        kind, label, hops = message
        if label == self.label and kind == "probe":
            self.win()
        elif label == self.label:
            self.reach *= 3
            self.on_start()
        elif kind == "reply":
            self.send(NEXT, message)
        elif label > self.label:
            self.lose()
            self.send(NEXT, ("probe" if hops > 1 else "reply", label, hops - 1))
