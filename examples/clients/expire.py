"""PyIceberg's snapshot expiry, which deletes no files: give --setting expiry_leaves_files=1."""

import os
from datetime import datetime

from pyiceberg.catalog.rest import RestCatalog

table = RestCatalog("lake", uri=os.environ["RETSIM_CATALOG"]).load_table(os.environ["RETSIM_TABLE"])
cutoff = datetime.fromisoformat(os.environ["RETSIM_OLDER_THAN"])
table.maintenance.expire_snapshots().older_than(cutoff).commit()
