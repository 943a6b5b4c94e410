"""Each function checks and takes its arguments at once, as CPython's do, and then returns a generator."""

_NOTHING = object()


def count(start=0, step=1):
    def numbers(number):
        while True:
            yield number
            number = number + step

    if not isinstance(start, (int, float)) or not isinstance(step, (int, float)):
        raise TypeError("a number is required")
    return numbers(start)


def cycle(iterable, /):
    def laps(items):
        seen = []
        for item in items:
            seen.append(item)
            yield item
        while seen:
            yield from seen

    return laps(iter(iterable))


def repeat(object, times=_NOTHING):
    return (object for _ in (count() if times is _NOTHING else range(times)))


class chain:
    def __init__(self, *iterables):
        self._items = chain.from_iterable(iterables)

    @staticmethod
    def from_iterable(iterables, /):
        return (item for iterable in iterables for item in iterable)

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._items)


def islice(iterable, first, *others):
    def picked(items, wanted):
        taken = 0
        # The items up to `start` are skipped even if `stop` comes before it.
        while stop is None or taken < max(start, stop):
            item = next(items, _NOTHING)
            if item is _NOTHING:
                return
            taken += 1
            if taken > wanted:
                wanted += step
                yield item

    def is_whole(value, least):
        return value is None or isinstance(value, int) and value >= least

    bounds = slice(first, *others)
    if not is_whole(bounds.stop, 0):
        raise ValueError("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if not is_whole(bounds.start, 0):
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if not is_whole(bounds.step, 1):
        raise ValueError("Step for islice() must be a positive integer or None.")
    start, stop, step = bounds.start or 0, bounds.stop, bounds.step or 1
    return picked(iter(iterable), start)


def accumulate(iterable, func=None, *, initial=None):
    def totals(items):
        total = next(items, _NOTHING) if initial is None else initial
        if total is _NOTHING:
            return
        yield total
        for item in items:
            total = total + item if func is None else func(total, item)
            yield total

    return totals(iter(iterable))


def compress(data, selectors):
    return (item for item, is_wanted in zip(data, selectors, strict=False) if is_wanted)


def filterfalse(function, iterable, /):
    return (item for item in iterable if not (item if function is None else function(item)))


def starmap(function, iterable, /):
    return (function(*arguments) for arguments in iterable)


def takewhile(predicate, iterable, /):
    def taken(items):
        for item in items:
            if not predicate(item):
                return
            yield item

    return taken(iter(iterable))


def dropwhile(predicate, iterable, /):
    def rest(items):
        for item in items:
            if not predicate(item):
                yield item
                yield from items

    return rest(iter(iterable))


def pairwise(iterable, /):
    def pairs(items):
        previous = next(items, _NOTHING)
        for item in items:
            yield previous, item
            previous = item

    return pairs(iter(iterable))


def zip_longest(*iterables, fillvalue=None):
    def rows(columns):
        while True:
            row = [next(column, _NOTHING) for column in columns]
            if all(item is _NOTHING for item in row):
                return
            yield tuple(fillvalue if item is _NOTHING else item for item in row)

    return rows([iter(iterable) for iterable in iterables])


def tee(iterable, n=2, /):
    def branch(queue):
        while True:
            if not queue:
                item = next(items, _NOTHING)
                if item is _NOTHING:
                    return
                for other in queues:
                    other.append(item)
            yield queue.pop(0)

    if n < 0:
        raise ValueError("n must be >= 0")
    items = iter(iterable)
    queues = [[] for _ in range(n)]
    return tuple(branch(queue) for queue in queues)


class groupby:
    def __init__(self, iterable, key=None):
        self._items = iter(iterable)
        self._key_of = key
        self._waiting = None  # An item that has been read but not given out, after its key.
        self._key = _NOTHING
        self._groups = 0

    def _has_more(self):
        if self._waiting is None:
            item = next(self._items, _NOTHING)
            if item is not _NOTHING:
                self._waiting = (item if self._key_of is None else self._key_of(item), item)
        return self._waiting is not None

    def _group(self, number):
        while self._groups == number and self._has_more() and self._key == self._waiting[0]:
            item = self._waiting[1]
            self._waiting = None
            yield item

    def __iter__(self):
        return self

    def __next__(self):
        if self._groups > 0:
            for _ in self._group(self._groups):
                pass
        self._groups += 1
        if not self._has_more():
            raise StopIteration
        self._key = self._waiting[0]
        return self._key, self._group(self._groups)


def _selections(length, choices_after, item_at):
    """Each sequence of so many indexes, in order, as a tuple of items. `choices_after` gives the
    indexes that may follow those chosen so far."""
    if length == 0:
        yield ()
        return
    chosen = []
    choices = [iter(choices_after(chosen))]
    while choices:
        index = next(choices[-1], None)
        if index is None:
            choices.pop()
            del chosen[-1:]
        elif len(choices) == length:
            yield tuple(item_at(place, at) for place, at in enumerate([*chosen, index]))
        else:
            chosen.append(index)
            choices.append(iter(choices_after(chosen)))


def _from_pool(pool, r, choices_after):
    if r < 0:
        raise ValueError("r must be non-negative")
    return _selections(r, choices_after, lambda _, index: pool[index])


def product(*iterables, repeat=1):
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    pools = [tuple(iterable) for iterable in iterables] * repeat
    if not all(pools):
        return iter(())
    return _selections(len(pools), lambda chosen: range(len(pools[len(chosen)])), lambda p, i: pools[p][i])


def permutations(iterable, r=None):
    pool = tuple(iterable)
    r = len(pool) if r is None else r
    if r > len(pool):
        return iter(())
    return _from_pool(pool, r, lambda chosen: [index for index in range(len(pool)) if index not in chosen])


def combinations(iterable, r):
    def choices_after(chosen):
        return range(chosen[-1] + 1 if chosen else 0, len(pool) - r + len(chosen) + 1)

    pool = tuple(iterable)
    return _from_pool(pool, r, choices_after)


def combinations_with_replacement(iterable, r):
    pool = tuple(iterable)
    return _from_pool(pool, r, lambda chosen: range(chosen[-1] if chosen else 0, len(pool)))
