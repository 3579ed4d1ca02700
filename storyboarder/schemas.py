"""Pydantic's adapters, each made when it is first used. Made on import, they would add a fifth to the launch."""

import functools
import hashlib
import json
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

adapter_for: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)


def lasting_digest(kind: Any, value: object) -> str:
    """A digest to store. It does not change when a later version adds a field or orders them differently."""
    plain = adapter_for(kind).dump_python(value, mode="json", exclude_defaults=True)
    values = json.loads(json.dumps(plain), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
