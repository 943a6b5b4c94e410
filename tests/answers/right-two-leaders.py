# sheet 7, question 4
from hustings import NEXT, Node


class OddAndEven(Node):
    def on_start(self):
        self.send(NEXT, self.label)

    def on_message(self, port, label):
        if label == self.label:
            self.win()
        elif label > self.label or (label - self.label) % 2 == 1:
            self.send(NEXT, label)
