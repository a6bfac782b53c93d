"""How a type becomes part of the wire."""

import re
from dataclasses import dataclass
from typing import ClassVar, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def schema(cls: type[T]) -> type[T]:
    """Declare a frozen dataclass. The codec works from its annotations and defaults."""
    return dataclass(frozen=True, slots=True)(cls)


class Tagged:
    """Travels with its class name, in snake case, under the key "type"."""

    __slots__ = ()
    tag: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.tag = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
