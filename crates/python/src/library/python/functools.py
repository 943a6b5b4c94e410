_NOTHING = object()


def reduce(function, iterable, initial=_NOTHING, /):
    items = iter(iterable)
    result = next(items, _NOTHING) if initial is _NOTHING else initial
    if result is _NOTHING:
        raise TypeError("reduce() of empty iterable with no initial value")
    for item in items:
        result = function(result, item)
    return result


class partial:
    def __init__(self, func, /, *args, **keywords):
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if isinstance(func, partial):
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func = func
        self.args = args
        self.keywords = keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **(self.keywords | keywords))


class _Key:
    def __init__(self, compare, obj):
        self.compare = compare
        self.obj = obj

    def __lt__(self, other):
        return self.compare(self.obj, other.obj) < 0

    def __le__(self, other):
        return self.compare(self.obj, other.obj) <= 0

    def __gt__(self, other):
        return self.compare(self.obj, other.obj) > 0

    def __ge__(self, other):
        return self.compare(self.obj, other.obj) >= 0

    def __eq__(self, other):
        return self.compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp):
    return lambda obj: _Key(mycmp, obj)


def _derive(wanted, given):
    """The comparison `wanted`, from the class's own comparison `given`."""
    is_reversed = wanted[2] != given[2]
    holds_if_equal = wanted[3] == "e"
    is_exact = holds_if_equal == ((given[3] == "e") != is_reversed)

    def compare(self, other):
        answer = getattr(type(self), given)(self, other)
        if answer is NotImplemented:
            return answer
        if is_reversed:
            answer = not answer
        if is_exact:
            return answer
        return (answer or self == other) if holds_if_equal else (answer and self != other)

    return compare


def total_ordering(cls):
    names = ["__lt__", "__le__", "__gt__", "__ge__"]
    given = [name for name in names if _defines(cls, name)]
    if not given:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in given:
            _define(cls, name, _derive(name, given[0]))
    return cls
