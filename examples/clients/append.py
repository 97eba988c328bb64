"""PyIceberg's append of one row."""

import os

import pyarrow
from pyiceberg.catalog.rest import RestCatalog

table = RestCatalog("lake", uri=os.environ["RETSIM_CATALOG"]).load_table(os.environ["RETSIM_TABLE"])
table.append(pyarrow.Table.from_pylist([{"id": 1}], schema=table.schema().as_arrow()))
