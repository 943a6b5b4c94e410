class ABC:
    __slots__ = ()


_check_abstract_methods(ABC)
abstractmethod = _abstractmethod
