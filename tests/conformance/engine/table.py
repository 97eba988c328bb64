"""A table that Spark itself writes, statement by statement, on a simulated clock."""

import os
from datetime import datetime

from .harness import Json, Rig, to_text


class Table:
    def __init__(self, rig: Rig, name: str, now: datetime) -> None:
        self.engine = rig.engine
        self.name = f"db.{name}"
        self.folder = rig.storage / "_warehouse" / "db" / name
        self.now = now
        self.stamped: set[str] = set()
        self.script: list[str] = []

    def create(self, definition: str, properties: Json) -> None:
        settings = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
        self.sql(f"CREATE TABLE $t {definition} TBLPROPERTIES ({settings})")

    def attempt(self, statement: str, session_zone: str = "UTC") -> Json:
        """Runs a statement, in which $t is the table, and dates the files that it writes."""
        statement = statement.replace("$t", self.name)
        self.script.append(f"{to_text(self.now)} {statement}")
        request = {"op": "sql", "now": to_text(self.now), "session_zone": session_zone}
        reply = self.engine.ask(request | {"statement": statement})
        self.stamp()
        return reply

    def sql(self, statement: str) -> list[list[str]]:
        reply = self.attempt(statement)
        if "error" in reply:
            raise SystemExit("\n".join([*self.script, reply["error"]]))
        rows: list[list[str]] = reply["rows"]
        return rows

    def column(self, query: str) -> list[str]:
        return [row[0] for row in self.sql(query)]

    def leave(self, path: str) -> None:
        """Leaves a file that the table does not know of."""
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        self.stamp()

    def files(self) -> set[str]:
        return {str(p.relative_to(self.folder)) for p in self.folder.rglob("*") if p.is_file()}

    def stamp(self) -> None:
        for path in self.files() - self.stamped:
            os.utime(self.folder / path, (self.now.timestamp(), self.now.timestamp()))
            self.stamped.add(path)
