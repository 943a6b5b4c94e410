# sheet 8, question 1
from hustings import Node


class Compass(Node):
    def on_start(self):
        self.opposite = [1, 0, 3, 2]
        self.join(self.label, None)

    def on_message(self, port, message):
        self.on_wave(port, message[1])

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
