# sheet 8, question 2
import random

from hustings import Node


class Saturation(Node):
    def on_start(self):
        self.silent = set(self.ports)
        self.parent = None
        self.report()

    def report(self):
        if not self.ports:
            self.win()
        elif len(self.silent) == 1:
            self.parent = self.silent.pop()
            self.send(self.parent, "ready")

    def toss(self):
        self.mine = random.randint(0, 1)
        self.send(self.parent, self.mine)

    def on_message(self, port, message):
        if message == "ready" and port != self.parent:
            self.silent.remove(port)
            self.report()
        elif message == "ready" or message == self.mine:
            self.toss()
        elif message < self.mine:
            self.win()
