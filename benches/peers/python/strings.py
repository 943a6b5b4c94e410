from hustings import NEXT, Node


class ChangRoberts(Node):
    """With messages as text, as on a socket."""

    def on_start(self):
        self.send(NEXT, f"ELECT {self.label}")

    def on_message(self, port, text):
        kind, number = text.split()
        label = int(number)
        if kind == "ELECT" and label > self.label:
            self.send(NEXT, text)
        elif kind == "ELECT" and label == self.label:
            self.win()
            self.send(NEXT, "LEADER " + str(label))
        elif text.startswith("LEADER") and label != self.label:
            self.lose(label)
            self.send(NEXT, text)
