copy = _copy
deepcopy = _deepcopy
