# sheet 7, question 4
from hustings import NEXT, Node


class TwoLargest(Node):
    def on_start(self):
        self.send(NEXT, (self.label, 0))

    def on_message(self, port, message):
        label, larger = message
        larger += self.label > label
        if label == self.label:
            self.win()
        elif larger < self.k:
            self.send(NEXT, (label, larger))
