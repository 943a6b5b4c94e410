def _search(items, low, high, key, goes_before):
    """The first place whose item the new one goes before."""
    if low < 0:
        raise ValueError("lo must be non-negative")
    if high is None or high == -1:
        high = len(items)
    while low < high:
        middle = (low + high) // 2
        if goes_before(items[middle] if key is None else key(items[middle])):
            high = middle
        else:
            low = middle + 1
    return low


def bisect_left(a, x, lo=0, hi=None, *, key=None):
    return _search(a, lo, hi, key, lambda item: not item < x)


def bisect_right(a, x, lo=0, hi=None, *, key=None):
    return _search(a, lo, hi, key, lambda item: x < item)


def insort_left(a, x, lo=0, hi=None, *, key=None):
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a, x, lo=0, hi=None, *, key=None):
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right
