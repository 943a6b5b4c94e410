# sheet 7, question 3
from hustings import NEXT, Node


class LargestStarter(Node):
    def on_start(self):
        if self.starter:
            self.send(NEXT, self.label)

    def on_message(self, port, label):
        if label == self.label:
            self.win()
        elif label > self.label or not self.starter:
            self.lose()
            self.send(NEXT, label)
