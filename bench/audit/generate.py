"""Writes the benchmark's table: a week of small appends, with manifests merged as they pile up."""

import argparse
import json
import os
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from table_writer import (
    ENTRY_TAIL,
    EPOCH,
    Manifest,
    TableWriter,
    block,
    optional,
    text,
)

FILES_PER_COMMIT = 100
MERGED_AT = 100  # Iceberg's commit.manifest.min-count-to-merge.
SPAN = timedelta(days=7)
NOW = datetime(2026, 8, 10, tzinfo=UTC)


class Generator:
    def __init__(self, folder: Path, on_disk: bool) -> None:
        self.table = TableWriter(folder, location=str(folder), transform="hour")
        self.table.metadata["properties"]["policies"] = json.dumps(
            {"retention": {"count": 144, "granularity": "HOUR"}}
        )
        self.on_disk = on_disk
        self.random = random.Random(1)
        self.tiers: list[list[Manifest]] = [[], [], [], []]
        self.entries = 0  # Of all manifests and manifest lists.

    def data_files(self, count: int, at: datetime) -> list[str]:
        folder = f"data/p={at:%Y-%m-%d-%H}"
        task = f"{self.random.getrandbits(128):032x}"
        paths = [f"{folder}/{n:05}-0-{task}-00001.parquet" for n in range(count)]
        self.table.listing |= dict.fromkeys(paths, at.isoformat())
        if self.on_disk:
            (self.table.folder / folder).mkdir(parents=True, exist_ok=True)
            for path in paths:
                file = os.open(f"{self.table.folder}/{path}", os.O_CREAT | os.O_WRONLY, 0o644)
                os.utime(file, (at.timestamp(),) * 2)
                os.close(file)
        return paths

    def manifest(self, blocks: bytes, files: int, at: datetime) -> Manifest:
        self.entries += files
        return self.table.manifest(f"{self.random.getrandbits(128):032x}-m0", blocks, files, at)

    def append(self, at: datetime) -> None:
        for tier, above in zip(self.tiers, self.tiers[1:], strict=False):
            if len(tier) == MERGED_AT:
                blocks = b"".join(manifest.blocks for manifest in tier)
                above.append(self.manifest(blocks, sum(m.live_files for m in tier), at))
                tier.clear()
        # One file more than is committed: an orphan.
        paths = self.data_files(FILES_PER_COMMIT + 1, at)[1:]
        head, location = self.table.entry_head(), self.table.location
        tail = text("PARQUET") + optional((at - EPOCH) // timedelta(hours=1)) + ENTRY_TAIL
        entries = [head + text(f"{location}/{path}") + tail for path in paths]
        self.tiers[0].append(self.manifest(block("deflate", entries), len(entries), at))
        self.entries += sum(map(len, self.tiers))
        self.table.commit([manifest for tier in self.tiers for manifest in tier], at)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=int, help=f"a snapshot for each {FILES_PER_COMMIT}")
    parser.add_argument("--on-disk", action="store_true", help="create empty data files too")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    generator = Generator(folder, arguments.on_disk)
    commits = arguments.files // FILES_PER_COMMIT
    for number in range(commits):
        generator.append(NOW - SPAN + SPAN * number / commits)
    generator.table.finish(NOW)
    generator.table.write_inventory(folder.with_name(folder.name + ".csv"))
    folder.with_name(folder.name + ".entries").write_text(str(generator.entries))


if __name__ == "__main__":
    main()
