"""What a library says about which of its pictures belong together: folders, sessions, places, cameras and clips."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from storyboarder.library.listing import Listing
from storyboarder.library.metadata_table import stored_metadata
from storyboarder.library.names import Names

Rows = NDArray[np.int64]
NO_GROUP = -1
_SESSION_GAP = 1800  # Seconds. A camera that rests for longer has gone somewhere else.
_PLACE_RADIUS = 150  # metres
_EARTH_RADIUS = 6_371_000


class Grouping:
    """One way of sorting a library's rows into groups. In an ordered group, neighbours belong together most."""

    def __init__(self, keys: ArrayLike, sort_by: ArrayLike | None = None, is_one_place: bool = True):
        """Rows with the same key are a group. A row whose key is negative, or shared with no other, is in none."""
        distinct, key_of, counts = np.unique(keys, return_inverse=True, return_counts=True)
        is_group = (distinct >= 0) & (counts > 1)
        self.group_of: Rows = np.where(is_group, np.cumsum(is_group) - 1, NO_GROUP)[key_of]
        self.sizes: Rows = counts[is_group]
        self.is_ordered = sort_by is not None
        self.is_one_place = is_one_place  # Whether a group is of one place, and two groups are of two.
        # The rows, group by group; where each group starts among them; and where each row is.
        self.members: Rows = np.lexsort([self.group_of] if sort_by is None else [np.asarray(sort_by), self.group_of])
        self.starts: Rows = np.searchsorted(self.group_of[self.members], np.arange(len(self.sizes)))
        self.position_of: Rows = np.argsort(self.members)

    def around(self, row: int, reach: int) -> Rows:
        """The rows of this one's group that are within `reach` places of it."""
        if (group := self.group_of[row]) == NO_GROUP:
            return self.members[:0]
        start, position = self.starts[group], self.position_of[row]
        return self.members[max(start, position - reach) : min(start + self.sizes[group], position + reach + 1)]


@dataclass(frozen=True)
class Groups:
    """All that is known of some pictures besides their pixels."""

    groupings: Sequence[Grouping] = ()
    names: Names = field(default_factory=Names)

    @classmethod
    def of(cls, listing: Listing) -> Self:
        row_of = {id: row for row, id in enumerate(listing.ids.tolist())}
        folders, files = np.full((2, len(listing)), NO_GROUP)
        named: dict[str, list[int]] = defaultdict(list)
        folder_keys: dict[str, int] = {}
        for root in listing.folders:
            for folder, paths in _by_folder(listing.catalogue.picture_paths(root), row_of).items():
                rows = [row for stills in paths.values() for row in stills]
                folders[rows] = folder_keys.setdefault(folder, len(folder_keys))
                for stills in paths.values():
                    if len(stills) > 1:
                        files[stills] = stills[0]
                for name in (root.name, *Path(folder + os.sep).relative_to(root).parts):
                    named[name] += rows

        camera_keys: dict[str | None, int] = {None: NO_GROUP}
        facts: list[tuple[float | None, ...]] = [(None, None, None, NO_GROUP)] * len(listing)
        for id, taken, latitude, longitude, camera, keywords in stored_metadata(listing.folders):
            if (row := row_of.get(id)) is not None:
                facts[row] = taken, latitude, longitude, camera_keys.setdefault(camera, len(camera_keys))
                for keyword in keywords.splitlines() if keywords else ():
                    named[keyword].append(row)
        times, latitudes, longitudes, cameras = np.array(facts, float).reshape(-1, 4).T  # None becomes NaN.

        groupings = (
            Grouping(folders),
            Grouping(files, sort_by=listing.ids),  # A clip's stills are numbered in order.
            Grouping(sessions(times, cameras), sort_by=times),
            Grouping(places(latitudes, longitudes)),
            Grouping(cameras, is_one_place=False),
        )
        return cls([grouping for grouping in groupings if len(grouping.sizes)], Names(named))


def _by_folder(pictures: Iterable[tuple[int, str]], row_of: dict[int, int]) -> dict[str, dict[str, list[int]]]:
    """The rows of each file in each folder."""
    folders: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for id, path in pictures:
        if id in row_of:
            folder, _, name = path.rpartition(os.sep)
            folders[folder].setdefault(name, []).append(row_of[id])
    return folders


def sessions(times: NDArray[np.float64], cameras: NDArray[np.float64]) -> Rows:
    """A key for each run of pictures that one camera took without a long pause. Two cameras' clocks seldom agree."""
    order = np.lexsort([times, cameras])
    goes_on = (np.diff(times[order]) <= _SESSION_GAP) & (np.diff(cameras[order]) == 0)
    keys = np.zeros(len(times), np.int64)
    keys[order[1:]] = np.cumsum(~goes_on)
    return keys


def places(latitudes: NDArray[np.float64], longitudes: NDArray[np.float64]) -> Rows:
    """A key for each cluster of positions. The most photographed spot takes all that is near it, then the next."""
    keys = np.full(len(latitudes), NO_GROUP)
    if (known := ~np.isnan(latitudes)).any():
        from scipy.spatial import KDTree  # It is slow to load, and many libraries have no positions.

        north, east = np.radians(latitudes[known]), np.radians(longitudes[known])
        points = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
        # Positions are rounded to a third of the radius, so that there are few to cluster.
        cells = np.round(points * _EARTH_RADIUS / _PLACE_RADIUS * 3) / 3
        spots, spot_of, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
        tree, leaders = KDTree(spots), np.full(len(spots), NO_GROUP)
        for spot in np.argsort(-counts, kind="stable"):
            if leaders[spot] == NO_GROUP:
                near = np.array(tree.query_ball_point(spots[spot], 1))
                leaders[near[leaders[near] == NO_GROUP]] = spot
        keys[known] = leaders[spot_of.ravel()]
    return keys
