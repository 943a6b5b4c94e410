# sheet 7, question 2
from hustings import NEXT, PREV, Node


class BothWays(Node):
    """It keeps to the bound, but it tells the node behind it when it has won."""

    def on_start(self):
        self.carried, self.wants_larger = self.label, False
        self.send(NEXT, self.carried)

    def on_message(self, port, label):
        if label == "done":
            self.lose()
        elif self.carried is None:
            self.send(NEXT, label)
        elif label == self.carried:
            self.win()
            self.send(PREV, "done")
        elif (label > self.carried) == self.wants_larger:
            self.carried, self.wants_larger = max(label, self.carried), not self.wants_larger
            self.send(NEXT, self.carried)
        else:
            self.carried = None
