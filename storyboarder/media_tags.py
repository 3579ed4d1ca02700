"""How to have PyAV open a file whose tags are not UTF-8."""

from typing import Any

import av

# Before version 19, PyAV fails on such a tag unless told otherwise. Since then it refuses to be told.
LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
