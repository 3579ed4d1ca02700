"""Pydantic's adapters, each made when it is first used. Made on import, they would add a fifth to the launch."""

import functools
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

adapter_for: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)
