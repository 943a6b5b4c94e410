from hustings import Node


class Gossip(Node):
    """Each node floods what is new to it. With lists as messages, sets and `enumerate`."""

    def __init__(self):
        self.known = {self.label}

    def tell(self, labels, but=None):
        for port, _ in enumerate(self.ports):
            if port != but:
                self.send(port, ["news", labels])

    def on_start(self):
        self.tell([self.label])

    def on_message(self, port, message):
        fresh = [label for label in message[1] if label not in self.known]
        if not fresh:
            return
        self.known.update(fresh)
        self.tell(sorted(fresh), but=port)
        if len(self.known) == self.n:
            if max(self.known) == self.label:
                self.win()
            else:
                self.lose(max(self.known))
