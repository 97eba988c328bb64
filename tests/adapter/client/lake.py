"""One table, through a REST catalog and an S3 store."""

import http.client
import json
from datetime import datetime
from urllib.parse import quote, urlencode, urlsplit
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import avro


class Failure(Exception):
    """A status of None means that no reply came."""

    def __init__(self, status):
        super().__init__(f"status {status}")
        self.status = status


def call(origin, method, target, body=None):
    connection = http.client.HTTPConnection(urlsplit(origin).netloc)
    try:
        connection.request(method, target, body)
        reply = connection.getresponse()
        if reply.status >= 300:
            raise Failure(reply.status)
        return reply.read()
    except (OSError, http.client.HTTPException) as error:
        raise Failure(None) from error
    finally:
        connection.close()


class Lake:
    def __init__(self, env):
        self.catalog, self.store = env["RETSIM_CATALOG"], env["AWS_ENDPOINT_URL"]
        self.route = "/v1/namespaces/{}/tables/{}".format(*env["RETSIM_TABLE"].split("."))
        self.manifests = {}

    def load(self):
        return self.table_in(call(self.catalog, "GET", self.route))

    def commit(self, requirements, updates):
        body = json.dumps({"requirements": requirements, "updates": updates})
        return self.table_in(call(self.catalog, "POST", self.route, body))

    def table_in(self, reply):
        loaded = json.loads(reply)
        return loaded["metadata"] | {"file": loaded["metadata-location"]}

    def object(self, method, path, body=None):
        return call(self.store, method, quote(path.removeprefix("s3:/")), body)

    def records(self, path):
        if path not in self.manifests:
            self.manifests[path] = avro.read(self.object("GET", path))[1]
        return self.manifests[path]

    def list(self, prefix):
        """Each path, with the milliseconds since 1970 at which it was written."""
        bucket, key = prefix.removeprefix("s3://").split("/", 1)
        query = {"list-type": 2, "prefix": key}
        while True:
            page = ElementTree.fromstring(call(self.store, "GET", f"/{bucket}?{urlencode(query)}"))
            for item in page.findall("{*}Contents"):
                written = datetime.fromisoformat(item.findtext("{*}LastModified"))
                yield f"s3://{bucket}/{item.findtext('{*}Key')}", written.timestamp() * 1000
            if page.findtext("{*}IsTruncated") == "false":
                return
            query["continuation-token"] = page.findtext("{*}NextContinuationToken")

    def delete(self, paths):
        paths, batch = sorted(paths), 1000
        for first in range(0, len(paths), batch):
            names = [path.removeprefix("s3://").split("/", 1) for path in paths[first:][:batch]]
            keys = "".join(f"<Object><Key>{escape(key)}</Key></Object>" for _, key in names)
            body = f"<Delete>{keys}</Delete>".encode()
            if b"<Error>" in call(self.store, "POST", f"/{names[0][0]}?delete", body):
                raise Failure(200)
