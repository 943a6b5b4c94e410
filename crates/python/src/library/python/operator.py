def lt(a, b, /):
    return a < b


def le(a, b, /):
    return a <= b


def eq(a, b, /):
    return a == b


def ne(a, b, /):
    return a != b


def ge(a, b, /):
    return a >= b


def gt(a, b, /):
    return a > b


def is_(a, b, /):
    return a is b


def is_not(a, b, /):
    return a is not b


def add(a, b, /):
    return a + b


def sub(a, b, /):
    return a - b


def mul(a, b, /):
    return a * b


def truediv(a, b, /):
    return a / b


def floordiv(a, b, /):
    return a // b


def mod(a, b, /):
    return a % b


def pow(a, b, /):
    return a**b


def lshift(a, b, /):
    return a << b


def rshift(a, b, /):
    return a >> b


def and_(a, b, /):
    return a & b


def or_(a, b, /):
    return a | b


def xor(a, b, /):
    return a ^ b


def contains(a, b, /):
    return b in a


def getitem(a, b, /):
    return a[b]


def not_(a, /):
    return not a


def truth(a, /):
    return bool(a)


def neg(a, /):
    return -a


def pos(a, /):
    return +a


def invert(a, /):
    return ~a


def setitem(a, b, c, /):
    a[b] = c


def delitem(a, b, /):
    del a[b]


_abs = abs


def abs(a, /):
    return _abs(a)


class itemgetter:
    def __init__(self, item, /, *items):
        self._keys = (item, *items)

    def __call__(self, value, /):
        if len(self._keys) == 1:
            return value[self._keys[0]]
        return tuple(value[key] for key in self._keys)


class attrgetter:
    def __init__(self, attr, /, *attrs):
        if not all(isinstance(path, str) for path in (attr, *attrs)):
            raise TypeError("attribute name must be a string")
        self._paths = [path.split(".") for path in (attr, *attrs)]

    def __call__(self, value, /):
        found = []
        for path in self._paths:
            part = value
            for name in path:
                part = getattr(part, name)
            found.append(part)
        return found[0] if len(found) == 1 else tuple(found)


class methodcaller:
    def __init__(self, name, /, *args, **keywords):
        self._name = name
        self._args = args
        self._keywords = keywords

    def __call__(self, value, /):
        return getattr(value, self._name)(*self._args, **self._keywords)
