"""A program can read its heap as a list, so the items must end where CPython leaves them."""


def _check(heap, function, argument):
    if not isinstance(heap, list):
        kind = "None" if heap is None else type(heap).__name__
        raise TypeError(f"{function}() {argument} must be list, not {kind}")


def _rise(heap, place, top):
    while place > top:
        above = (place - 1) // 2
        if not heap[place] < heap[above]:
            return
        heap[place], heap[above] = heap[above], heap[place]
        place = above


def _sink(heap, top):
    """Floyd's method: all the way down by the smaller children, and then back up."""
    place = top
    size = len(heap)
    while 2 * place + 1 < size:
        below = 2 * place + 1
        if below + 1 < size and not heap[below] < heap[below + 1]:
            below += 1
        heap[place], heap[below] = heap[below], heap[place]
        place = below
    _rise(heap, place, top)


def heappush(heap, item, /):
    _check(heap, "heappush", "argument 1")
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heapreplace(heap, item, /):
    _check(heap, "heapreplace", "argument 1")
    if not heap:
        raise IndexError("index out of range")
    smallest = heap[0]
    heap[0] = item
    _sink(heap, 0)
    return smallest


def heappop(heap, /):
    _check(heap, "heappop", "argument")
    if not heap:
        raise IndexError("index out of range")
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap, item, /):
    _check(heap, "heappushpop", "argument 1")
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap, /):
    _check(heap, "heapify", "argument")
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def merge(*iterables, key=None, reverse=False):
    heads = []  # For each iterator that has not ended: the key of its next item, the item, and itself.

    def advance(iterator, place):
        for item in iterator:
            heads.insert(place, (item if key is None else key(item), item, iterator))
            return

    for iterable in iterables:
        advance(iter(iterable), len(heads))
    while heads:
        place = (max if reverse else min)(range(len(heads)), key=lambda place: heads[place][0])
        _, item, iterator = heads.pop(place)
        yield item
        advance(iterator, place)
