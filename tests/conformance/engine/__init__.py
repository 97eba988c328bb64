"""Compares retsim with real Spark and Iceberg, through the Spark adapter."""
