from hustings import NEXT, Node


class ChangRoberts(Node):
    """Every label travels clockwise until it meets a larger one."""

    def on_start(self):
        self.send(NEXT, self.label)

    def on_message(self, port, label):
        if label > self.label:
            self.lose()
            self.send(NEXT, label)
        elif label == self.label:
            self.win()
