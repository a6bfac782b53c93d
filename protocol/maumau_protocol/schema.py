"""How a type becomes part of the wire."""

import re
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from typing import Any, ClassVar, NoReturn, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def schema(cls: type[T]) -> type[T]:
    """Declare a frozen dataclass. The codec works from its annotations and defaults.

    An instance keeps only the fields that differ from the defaults, which its class supplies. Its
    `__dict__` is thus the map that travels, and encoding runs no Python code at all.

    `dataclass` would compile six methods for each of a hundred classes at every start. Here all
    are shared but `__init__`, which is compiled when it is first needed.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(init=False, eq=False, repr=False)(cls)
    made.__init__, made.__setattr__, made.__delattr__ = _first_init, _refuse, _refuse
    made.__eq__, made.__hash__, made.__repr__ = _equals, _hash, _show
    made._plain = vars(made)["__dict__"]
    return cast(type[T], made)


def _first_init(self: Any, /, *args: object, **kwargs: object) -> None:
    kind = type(self)
    scope = {"keep": kind._plain.__set__}
    parameters, optional = ["self"], []
    required = [f"'type': {kind.tag!r}"] if issubclass(kind, Tagged) else []
    for field in fields(kind):
        name = field.name
        if field.default is MISSING:
            parameters.append(name)
            required.append(f"{name!r}: {name}")
        else:
            scope[f"default_{name}"] = field.default
            parameters.append(f"{name}=default_{name}")
            optional.append(f"if {_differs(name, field.default)}: plain[{name!r}] = {name}")
    lines = [f"plain = {{{', '.join(required)}}}", *optional, "keep(self, plain)"]
    exec("\n    ".join([f"def {kind.__name__}({', '.join(parameters)}):", *lines]), scope)
    kind.__init__ = scope[kind.__name__]
    kind.__init__(self, *args, **kwargs)


def _differs(name: str, default: object) -> str:
    if default is None:
        return f"{name} is not None"
    return f"{name} != default_{name}" if default else name


def _refuse(self: Any, name: str, value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name}: use dataclasses.replace")


def _equals(self: Any, other: Any) -> bool:
    return type(other) is type(self) and self._plain == other._plain


def _hash(self: Any) -> int:
    return hash(tuple(self._plain.values()))


def _show(self: Any) -> str:
    shown = (f"{field.name}={getattr(self, field.name)!r}" for field in fields(self))
    return f"{type(self).__name__}({', '.join(shown)})"


class Tagged:
    """Travels with its class name, in snake case, under the key "type"."""

    __slots__ = ()
    tag: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.tag = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
