# sheet 8, question 3
from hustings import Node


class BreadthFirst(Node):
    """Each offer of a root and a distance is acknowledged once all that it has caused is over."""

    def on_start(self):
        self.root, self.distance, self.parent = self.label, 0, None
        self.awaited, self.owed = 0, None
        self.offer()

    def offer(self):
        for port in self.ports:
            if port != self.parent:
                self.send(port, ("offer", self.root, self.distance + 1))
                self.awaited += 1
        self.finish()

    def acknowledge(self, port):
        if port is not None:
            self.send(port, ("ack", self.root, None))

    def finish(self):
        if self.awaited == 0 and self.parent is None:
            self.win()
        elif self.awaited == 0:
            self.acknowledge(self.owed)
            self.owed = None

    def on_message(self, port, message):
        kind, root, distance = message
        if root < self.root:
            return
        if kind == "ack":
            self.awaited -= 1
            self.finish()
        elif root == self.root and distance >= self.distance:
            self.acknowledge(port)
        else:
            if root > self.root:
                self.awaited = 0
            else:
                self.acknowledge(self.owed)
            self.root, self.distance, self.parent, self.owed = root, distance, port, port
            self.offer()
