"""How a type becomes part of the wire."""

import re
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields, is_dataclass
from typing import Any, ClassVar, NoReturn, TypeVar, cast, dataclass_transform

T = TypeVar("T")

_RESERVED_NAMES = ("type", "tag", "self", "plain", "keep")  # The wire and `_first_init` use these.


@dataclass_transform(frozen_default=True)
def schema(cls: type[T]) -> type[T]:
    """Declare a frozen dataclass that the codec can read and write.

    It supports plain fields with plain defaults, and raises TypeError for anything else.

    Two things are done for speed, and only the codec may rely on them. An instance stores just the
    fields that differ from their defaults, so its `__dict__` is the map that travels. And where
    `dataclass` would compile six methods for each of a hundred classes at every start, here all
    are shared but `__init__`, which is compiled when it is first called.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would take time to make one up.
    inherits_fields = is_dataclass(cls)
    made: Any = dataclass(init=False, eq=False, repr=False)(cls)
    if problem := "a base class with fields" if inherits_fields else _unsupported(made):
        raise TypeError(f"@schema does not support {problem}, as in {cls.__name__}")
    made.__init__, made.__setattr__, made.__delattr__ = _first_init, _refuse, _refuse
    made.__eq__, made.__hash__, made.__repr__ = _equals, _hash, _show
    made._plain = vars(made)["__dict__"]
    return cast(type[T], made)


def _unsupported(kind: Any) -> str | None:
    for method in ("__init__", "__post_init__", "__eq__", "__hash__", "__repr__", "__slots__"):
        if method in vars(kind):
            return method
    has_default = False
    for field in fields(kind):
        if field.default_factory is not MISSING or field.kw_only or not field.init:
            return f"a field with options of its own ({field.name})"
        if field.name in _RESERVED_NAMES:
            return f"a field called {field.name}"
        if has_default and field.default is MISSING:
            return f"a field without a default after one that has one ({field.name})"
        has_default = field.default is not MISSING
    return None


def changed_fields(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults, or have none."""
    held = ((field, getattr(value, field.name)) for field in fields(value))
    return {field.name: own for field, own in held if own != field.default}


def _first_init(self: Any, /, *args: object, **kwargs: object) -> None:
    """Compiles the class's real `__init__`, puts that in its own place, and calls it."""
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
