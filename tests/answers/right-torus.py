# sheet 8, question 1
from hustings import Node


class Handrail(Node):
    """Two neighbours are opposite if no other node is next to both."""

    def on_start(self):
        self.near, self.far = {}, {}
        for port in self.ports:
            self.send(port, ("label", self.label))
        self.join(self.label, None)

    def on_message(self, port, message):
        kind, value = message
        if kind == "wave":
            self.on_wave(port, value)
        elif kind == "label":
            self.near[port] = value
            if len(self.near) == 4:
                for each in self.ports:
                    self.send(each, ("near", set(self.near.values())))
        else:
            self.far[port] = value - {self.label}
            if len(self.far) == 4:
                self.opposite = [self.opposite_of(each) for each in self.ports]

    def opposite_of(self, port):
        return next(other for other in self.ports if not self.far[port] & self.far[other])

    def join(self, wave, parent):
        self.wave, self.parent, self.heard = wave, parent, 0
        for port in self.ports:
            if port != parent:
                self.send(port, ("wave", wave))

    def on_wave(self, port, wave):
        if wave > self.wave:
            self.join(wave, port)
        if wave == self.wave:
            self.heard += 1
            if self.heard == 4 and self.parent is None:
                self.win()
            elif self.heard == 4:
                self.send(self.parent, ("wave", wave))
