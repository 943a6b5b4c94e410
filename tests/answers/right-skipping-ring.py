# sheet 8, question 4
from hustings import Node


class SkippingRing(Node):
    def on_election(self):
        self.pass_on(("election", [self.label]))

    def pass_on(self, message):
        later = sorted(label for label in self.neighbours if label > self.label)
        earlier = sorted(label for label in self.neighbours if label < self.label)
        self.message, self.untried = message, later + earlier
        self.on_timer(None)

    def on_timer(self, name):
        if self.untried:
            self.send(self.neighbours.index(self.untried.pop(0)), self.message)
            self.set_timer(3)
        else:
            self.win()

    def on_message(self, port, message):
        kind, labels = message
        if kind == "ack":
            self.cancel_timer()
            return
        self.send(port, ("ack", None))
        if kind == "election" and self.label not in labels:
            self.pass_on((kind, labels + [self.label]))
        elif kind == "election" or labels[0] != self.label:
            if max(labels) == self.label:
                self.win()
            else:
                self.lose(leader=max(labels))
            self.pass_on(("coordinator", labels))
