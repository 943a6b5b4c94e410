"""The module `hustings.testing`. All that it knows of a run, it asks of the host: see request.rs."""


class _Suite(_Host):
    tests = []

    def call(self, function):
        return _plain(function())


def _ask(*request):
    return _Host.ask(None, request)


def _plain(value):
    """The value with each node as its label, and each iterator as a list."""
    if isinstance(value, _Node):
        return value.label
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return {_plain(item) for item in value}
    if isinstance(value, tuple):
        return tuple(_plain(item) for item in value)
    if isinstance(value, (_Network, _Judgement)):
        return repr(value)
    return [_plain(item) for item in value]


def _as_text(value, separators=",-"):
    """A key's value, as a link has it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, (int, float, str, _Node)):
        return str(value)
    return separators[0].join(_as_text(item, separators[1:] or separators) for item in value)


def _keys(keys):
    return {key: _as_text(value) for key, value in keys.items()}


def test(function=None, *, points=1):
    if isinstance(points, bool) or not isinstance(points, (int, float)) or not 0 <= points <= 1000:
        raise ValueError("points must be a number from 0 to 1000")
    if function is None:
        return lambda function: test(function, points=points)
    if not callable(function):
        raise TypeError("write @test, or @test(points=2)")
    _Suite.tests.append((function, function.__name__, float(points)))
    return function


def run(**keys):
    return _Network(*_ask("run", _keys(keys)))


def start(**keys):
    return _Network(*_ask("start", _keys(keys)))


def check(**keys):
    return _Judgement(*_ask("check", _keys(keys)))


class _Judgement:
    def __init__(self, number, holds, reason):
        self._number = number
        self._holds = holds
        self.reason = reason

    @property
    def holds(self):
        _ask("holds", self._number)
        return self._holds

    def __bool__(self):
        return self.holds

    def __repr__(self):
        return "<check>"


def _read(name):
    return property(lambda self: _ask(name, self._number))


class _Network:
    def __init__(self, number, name):
        self._number = number
        self._name = name

    ok = _read("ok")
    safe = _read("safe")
    messages = _read("messages")
    bits = _read("bits")
    time = _read("time")
    now = _read("now")
    by_kind = _read("by_kind")

    def _nodes(self, *request):
        return [_Node(self, place, label) for place, label in _ask(*request)]

    @property
    def nodes(self):
        return self._nodes("nodes", self._number)

    @property
    def leaders(self):
        return self._nodes("leaders", self._number)

    @property
    def leader(self):
        latest = self._nodes("latest_leaders", self._number)
        return latest[0] if len(latest) == 1 else None

    def node(self, label):
        if isinstance(label, _Node) and label._network is self:
            return label
        if isinstance(label, str) and label[:1] in ("P", "p"):
            label = int(label[1:])
        if not isinstance(label, (int, _Node)):
            raise TypeError(f"expected a node or a label, not {label!r}")
        return self._nodes("node", self._number, _plain(label))[0]

    def _act(self, action, nodes):
        _ask(action, self._number, [self.node(node)._place for node in nodes])

    def wait(self, ticks):
        _ask("wait", self._number, round(ticks))

    def crash(self, node):
        self._act("crash", [node])

    def recover(self, node):
        self._act("recover", [node])

    def disconnect(self, *nodes):
        self._act("disconnect", nodes)

    def connect(self, *nodes):
        self._act("connect", nodes)

    def cut(self, a, b):
        self._act("cut", [a, b])

    def mend(self, a, b):
        self._act("mend", [a, b])

    def elect(self, node):
        self._act("elect", [node])

    def __bool__(self):
        return self.ok

    def __repr__(self):
        return f"<{self._name}>"


def _read_node(name):
    return property(lambda self: _ask(name, self._network._number, self._place))


class _Node:
    """It compares as its label does, so `net.leader == 8` and `max(net.nodes)` work."""

    def __init__(self, network, place, label):
        self._network = network
        self._place = place
        self.label = label

    role = _read_node("role")
    term = _read_node("term")
    starter = _read_node("starter")
    fields = _read_node("fields")

    @property
    def neighbours(self):
        return self._network._nodes("neighbours", self._network._number, self._place)

    @property
    def leader(self):
        named = self._network._nodes("named_leader", self._network._number, self._place)
        return named[0] if named else None

    def __eq__(self, other):
        if isinstance(other, _Node) and other._network is self._network:
            return self._place == other._place
        return isinstance(other, (int, _Node)) and self.label == _plain(other)

    def __hash__(self):
        return hash(self.label)

    def __lt__(self, other):
        return self.label < _plain(other)

    def __le__(self, other):
        return self.label <= _plain(other)

    def __gt__(self, other):
        return self.label > _plain(other)

    def __ge__(self, other):
        return self.label >= _plain(other)

    def __repr__(self):
        return f"P{self.label}"
