# question: {"algorithm": "raft", "topology": "complete:3", "elect": "any", "terms": 1, "faults": "crash:P3", "without": "neighbours"}
import random
FOLLOWER, CANDIDATE, LEADER = range(3)
class State:
    def __init__(self):
        self.epoch = 0
        self.ballot = None
class Server(Node):
    def __init__(self):
        self.s = State(); self.mode = FOLLOWER; self.yes = []; self.backoff = 1; self.led = False
    def arm(self):
        self.patience = random.randrange(40, 80) * self.backoff
        self.set_timer(self.patience, "e")
    def on_start(self): self.arm()
    def all(self, **m):
        for p in self.ports: self.send(p, dict(m, epoch=self.s.epoch, me=self.label))
    def on_timer(self, name):
        if name == "h":
            if self.mode == LEADER:
                self.all(type="append"); self.set_timer(12, "h")
        elif self.mode != LEADER:
            self.s.epoch += 1; self.s.ballot = self.label; self.mode = CANDIDATE; self.yes = [self.label]
            self.backoff = min(2 * self.backoff, 16)
            self.all(type="ask"); self.arm()
    def on_message(self, port, m):
        if m["epoch"] > self.s.epoch:
            self.s.epoch = m["epoch"]; self.s.ballot = None
            self.mode = FOLLOWER; self.lose()
        if m["epoch"] < self.s.epoch: return
        if m["type"] == "ask" and self.s.ballot is None:
            self.s.ballot = m["me"]
            self.send(port, {"type": "yes", "epoch": self.s.epoch, "me": self.label})
        elif m["type"] == "yes" and self.mode == CANDIDATE:
            self.yes.append(m["me"])
            if len(self.yes) > self.n // 2:
                self.mode = LEADER; self.led = True; self.win(self.s.epoch); self.on_timer("h")
        elif m["type"] == "append":
            self.mode = FOLLOWER; self.backoff = 1; self.lose(leader=m["me"]); self.led or self.arm()
if __name__ == "__main__":
    import sys
    input()
