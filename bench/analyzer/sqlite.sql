-- The proposed revision's rule as one SQLite query. It walks upstream's index backwards from each
-- table's latest result, so it reads about one history row for each table that is opted in.
WITH current AS MATERIALIZED (
  -- Beside max(), the other columns come from the row that has the maximum.
  SELECT table_uuid, status, scheduled_at, max(created_at)
  FROM table_operations
  WHERE operation_type = 'ORPHAN_FILES_DELETION'
  GROUP BY table_uuid
)
SELECT stats.table_uuid, stats.database_name, stats.table_name
FROM table_stats AS stats
LEFT JOIN current USING (table_uuid)
LEFT JOIN table_operations_history AS latest ON latest.rowid = (
  SELECT rowid FROM table_operations_history
  WHERE operation_type = 'ORPHAN_FILES_DELETION' AND table_uuid = stats.table_uuid
  ORDER BY completed_at DESC LIMIT 1)
WHERE json_extract(table_properties, '$."maintenance.optimizer.ofd.enabled"') = 'true'
  AND coalesce(current.status, '') NOT IN ('PENDING', 'SCHEDULING')
  AND CASE
        WHEN latest.status IS NULL
          THEN current.status IS NOT 'SCHEDULED' OR scheduled_at IS NULL
               OR scheduled_at < datetime(:now, '-6 hours')
        WHEN latest.status = 'SUCCESS'
          THEN current.status IS 'CANCELED' OR completed_at < datetime(:now, '-24 hours')
        ELSE (current.status IS 'CANCELED' OR completed_at < datetime(:now, '-1 hours'))
             AND 5 > (SELECT sum(status = 'FAILED') FROM (
                        SELECT status FROM table_operations_history
                        WHERE operation_type = 'ORPHAN_FILES_DELETION'
                          AND table_uuid = stats.table_uuid
                        ORDER BY completed_at DESC LIMIT 5))
      END
