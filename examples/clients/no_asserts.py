"""An expiry that needs no package. Like several released ones, it asserts nothing about `main`."""

import json
import os
from urllib.request import Request, urlopen

namespace, name = os.environ["RETSIM_TABLE"].split(".")
url = f"{os.environ['RETSIM_CATALOG']}/v1/namespaces/{namespace}/tables/{name}"
table = json.load(urlopen(url))["metadata"]

cutoff = int(os.environ["RETSIM_OLDER_THAN_MS"])
old = {s["snapshot-id"] for s in table["snapshots"] if s["timestamp-ms"] < cutoff}
expired = old - {ref["snapshot-id"] for ref in table["refs"].values()}
update = {"action": "remove-snapshots", "snapshot-ids": sorted(expired)}
urlopen(Request(url, json.dumps({"requirements": [], "updates": [update]}).encode()))
