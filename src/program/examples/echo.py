from hustings import Node


class Echo(Node):
    """Each starter launches a wave. Smaller waves are discarded, and one returns."""

    def __init__(self):
        self.wave = None
        self.parent = None
        self.heard = 0

    def on_start(self):
        if self.starter:
            self.join(self.label, None)

    def join(self, wave, parent):
        self.wave, self.parent, self.heard = wave, parent, 0
        for port in self.ports:
            self.mark_link(port, "parent" if port == parent else None)
            if port != parent:
                self.send(port, ("wave", wave))
        if not self.ports:
            self.win()

    def on_message(self, port, message):
        _, wave = message
        if self.wave is None and wave < self.label:
            self.join(self.label, None)
        elif self.wave is None or wave > self.wave:
            self.lose()
            self.join(wave, port)
        if wave == self.wave:
            self.heard += 1
            if self.heard == len(self.ports) and self.parent is None:
                self.win()
            elif self.heard == len(self.ports):
                self.send(self.parent, ("echo", wave))
