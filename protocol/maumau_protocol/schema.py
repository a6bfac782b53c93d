"""How a type becomes part of the wire."""

import re
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, ClassVar, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def schema(cls: type[T]) -> type[T]:
    """Declare a dataclass of values. The codec works from its annotations and defaults.

    It is frozen for the type checker only, as checking at run time slows every move. And it
    shares what `dataclass` would compile for each class, which would slow every start.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(slots=True, eq=False, repr=False)(cls)
    made._values = attrgetter("__class__", *(field.name for field in fields(made)))
    made.__eq__, made.__hash__, made.__repr__ = _equals, _hash, _show
    return cast(type[T], made)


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
