from hustings import NEXT, PREV, Node


class HirschbergSinclair(Node):
    """Candidates probe both ways, three times as far in each phase."""

    def __init__(self):
        self.phase = 0
        self.replies = 0

    def on_start(self):
        self.probe()

    def probe(self):
        for port in (NEXT, PREV):
            self.send(port, ("probe", self.label, 3**self.phase))

    def on_message(self, port, message):
        onward = NEXT if port == PREV else PREV
        match message:
            case ("probe", label, _) if label == self.label:
                self.win()
            case ("probe", label, hops) if label > self.label:
                self.lose()
                if hops > 1:
                    self.send(onward, ("probe", label, hops - 1))
                else:
                    self.send(port, ("reply", label))
            case ("reply", label) if label != self.label:
                self.send(onward, message)
            case ("reply", _):
                self.replies += 1
                if self.replies == 2:
                    self.phase += 1
                    self.replies = 0
                    self.probe()
