# sheet 7, question 2
from hustings import NEXT, Node


class OneRivalAtATime(Node):
    def on_start(self):
        self.carried, self.wants_larger = self.label, False
        self.send(NEXT, self.carried)

    def on_message(self, port, label):
        if self.carried is None:
            self.send(NEXT, label)
        elif label == self.carried:
            self.win()
        elif (label > self.carried) == self.wants_larger:
            self.carried, self.wants_larger = max(label, self.carried), not self.wants_larger
            self.send(NEXT, self.carried)
        else:
            self.carried = None
            self.lose()
