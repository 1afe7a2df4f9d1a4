"""Which sources of an index have changed since its last commit."""

from citebrief.store.manifest import Manifest
from citebrief.store.segment import Segment
from citebrief.store.snapshot import Snapshot
from citebrief.store.sources import GIVEN, Survey


class SyncPlan:
    """The last commit, beside what the sources hold now."""

    def __init__(self, last: Snapshot | None, found: Survey, keeps_given: bool) -> None:
        self.last, self.found = last, found
        self.manifest = last.manifest if last else Manifest()
        self.segments = dict(zip(self.manifest.segments, last.stored_segments if last else (), strict=True))
        self.stored = {source.id: source.stamp for source in self.manifest.barren}
        for segment in self.segments.values():
            self.stored.update(segment.stamps)
        unreadable = tuple(found.unreadable)
        self.wanted = {
            source: stamp
            for source, stamp in self.stored.items()
            if (keeps_given if stamp.startswith(GIVEN) else f"{source}/".startswith(unreadable))
        } | found.stamps

    def is_idle(self) -> bool:
        return (
            self.stored == self.wanted
            and self.manifest == self.found.noted_in(self.manifest)
            and not any(segment.outdated for segment in self.segments.values())
        )

    def current(self, segment: Segment) -> set[str]:
        """The sources of a segment that have not changed."""
        return {source for source, stamp in segment.stamps.items() if stamp and self.wanted.get(source) == stamp}
