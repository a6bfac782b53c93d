"""How a type becomes part of the wire."""

import re
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def schema(cls: type[T]) -> type[T]:
    """Declare a frozen dataclass. The codec works from its annotations and defaults.

    `dataclass` would compile six methods for each of a hundred classes at every start. Here all
    are shared but `__init__`, which is compiled when it is first needed.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(slots=True, init=False, eq=False, repr=False)(cls)
    made._values = attrgetter("__class__", *(field.name for field in fields(made)))
    made.__init__, made.__setattr__, made.__delattr__ = _first_init, _refuse, _refuse
    made.__eq__, made.__hash__, made.__repr__, made.__reduce__ = _equals, _hash, _show, _reduce
    return cast(type[T], made)


def _first_init(self: Any, /, *args: object, **kwargs: object) -> None:
    kind, scope = type(self), dict[str, Any]()
    parameters, body = ["self"], ["pass"]
    for field in fields(kind):
        name = field.name
        scope[f"default_{name}"], scope[f"set_{name}"] = field.default, getattr(kind, name).__set__
        parameters.append(name if field.default is MISSING else f"{name}=default_{name}")
        body.append(f"set_{name}(self, {name})")
    exec(f"def {kind.__name__}({', '.join(parameters)}): {'; '.join(body)}", scope)
    kind.__init__ = scope[kind.__name__]
    kind.__init__(self, *args, **kwargs)


def _refuse(self: Any, name: str, value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name}: use dataclasses.replace")


def _reduce(self: Any) -> tuple[type, tuple[object, ...]]:
    return type(self), tuple([getattr(self, field.name) for field in fields(self)])


def _equals(self: Any, other: Any) -> bool:
    return type(other) is type(self) and self._values(self) == self._values(other)


def _hash(self: Any) -> int:
    return hash(self._values(self))


def _show(self: Any) -> str:
    shown = (f"{field.name}={getattr(self, field.name)!r}" for field in fields(self))
    return f"{type(self).__name__}({', '.join(shown)})"


class Tagged:
    """Travels with its class name, in snake case, under the key "type"."""

    __slots__ = ()
    tag: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.tag = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
