"""`dataclass`, quicker to define if it is frozen.

The standard one compiles six methods for each such class, which would be a third of the time to
start and read a memory. Here five need no compiling, and `__init__` waits until it is used.
"""

import dataclasses
from dataclasses import MISSING
from operator import attrgetter
from typing import TYPE_CHECKING, Any

_OWN_METHODS = {"__init__", "__repr__", "__eq__", "__hash__"}
_FROM_FACTORY = object()


class _DeferredInit:
    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __get__(self, instance: object, kind: type | None = None) -> Any:
        self._owner.__init__ = init = _init_of(self._owner)
        return init.__get__(instance, kind)


def _init_of(cls: Any) -> Any:
    fields = dataclasses.fields(cls)
    scope: dict[str, Any] = {"_set": object.__setattr__, "_FROM_FACTORY": _FROM_FACTORY}
    body, defaults = [], []
    for field in fields:
        value = name = field.name
        if field.kw_only or not field.init:
            raise TypeError(f"{cls.__name__}.{name} needs the standard dataclass")
        if field.default_factory is not MISSING:
            scope[f"_make_{name}"] = field.default_factory
            value = f"_make_{name}() if {name} is _FROM_FACTORY else {name}"
            defaults.append(_FROM_FACTORY)
        elif field.default is not MISSING:
            defaults.append(field.default)
        elif defaults:
            raise TypeError(f"{cls.__name__}.{name} needs a default")
        body.append(f"_set(self, {name!r}, {value})")
    body.append("self.__post_init__()" if hasattr(cls, "__post_init__") else "pass")
    exec(f"def __init__(self, {', '.join(f.name for f in fields)}): {'; '.join(body)}", scope)
    init = scope["__init__"]
    init.__defaults__, init.__qualname__ = tuple(defaults), f"{cls.__qualname__}.__init__"
    init.__annotations__ = {field.name: field.type for field in fields} | {"return": None}
    return init


def _compare_by_fields(cls: Any) -> None:
    names = [field.name for field in dataclasses.fields(cls) if field.compare]

    def few(self: object) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in names)

    values = attrgetter(*names) if len(names) > 1 else few  # Of one name it makes no tuple.

    def equals(self: object, other: object) -> Any:
        if other.__class__ is not self.__class__:
            return NotImplemented
        return self is other or values(self) == values(other)

    cls.__eq__, cls.__hash__ = equals, lambda self: hash(values(self))


def _shown(self: Any) -> str:
    fields = (f"{f.name}={getattr(self, f.name)!r}" for f in dataclasses.fields(self) if f.repr)
    return f"{type(self).__qualname__}({', '.join(fields)})"


def _refuse(_: object, name: str, *__: object) -> None:
    raise dataclasses.FrozenInstanceError(f"cannot change field {name!r}")


def _restore(self: object, state: tuple[object, dict[str, object]]) -> None:
    for name, value in state[1].items():
        object.__setattr__(self, name, value)


def _quick(cls: Any = None, /, **options: bool) -> Any:
    if cls is None:
        return lambda cls: _quick(cls, **options)
    is_usual = options.get("frozen") and options.keys() <= {"frozen", "slots", "eq"}
    if not is_usual or dataclasses.is_dataclass(cls) or vars(cls).keys() & _OWN_METHODS:
        return dataclasses.dataclass(cls, **options)
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or one is made from the signature, slowly.
    has_slots = options.get("slots", False)
    cls = dataclasses.dataclass(cls, init=False, repr=False, eq=False, slots=has_slots)
    cls.__dataclass_params__.frozen = True
    cls.__init__, cls.__repr__ = _DeferredInit(cls), _shown
    cls.__setattr__ = cls.__delattr__ = _refuse
    if has_slots:
        cls.__setstate__ = _restore  # For `copy`.
    if options.get("eq", True):
        _compare_by_fields(cls)
    return cls


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
else:
    dataclass = _quick
