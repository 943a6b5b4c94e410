from hustings import NEXT, Node


class Peterson(Node):
    """Franklin's rounds on a one-way ring: surviving labels move to the next candidate."""

    elects = "any"  # The winner carries the largest label, but need not own it.

    def __init__(self):
        self.defeated = False
        self.carried = self.label
        self.first = None  # The first label of this phase, once it is here.

    def on_start(self):
        self.send(NEXT, self.carried)

    def on_message(self, port, label):
        if self.defeated:
            self.send(NEXT, label)
        elif self.first is None and label == self.carried:
            self.win()
        elif self.first is None:
            self.first = label
            self.send(NEXT, label)
        elif self.first > max(label, self.carried):
            self.carried, self.first = self.first, None
            self.send(NEXT, self.carried)
        else:
            self.defeated = True
            self.lose()
