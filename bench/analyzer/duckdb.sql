-- The proposed revision's rule as one DuckDB query. Each file is scanned once, with its column
-- types declared, and ids are joined as 128-bit UUIDs.
WITH history AS (
  SELECT table_uuid,
         max(completed_at) FILTER (status = 'SUCCESS') AS success,
         max(completed_at, 5) FILTER (status = 'FAILED') AS failures
  FROM read_csv($folder || '/table_operations_history.csv', header = true, auto_detect = false,
                columns = {id: 'VARCHAR', table_uuid: 'UUID', database_name: 'VARCHAR',
                           table_name: 'VARCHAR', operation_type: 'VARCHAR',
                           completed_at: 'TIMESTAMP', status: 'VARCHAR'})
  WHERE operation_type = 'ORPHAN_FILES_DELETION'
  GROUP BY table_uuid
), current AS (
  SELECT table_uuid,
         arg_max(status, created_at) AS status,
         arg_max_null(scheduled_at, created_at) AS scheduled_at
  FROM read_csv($folder || '/table_operations.csv', header = true, auto_detect = false,
                columns = {id: 'VARCHAR', table_uuid: 'UUID', database_name: 'VARCHAR',
                           table_name: 'VARCHAR', operation_type: 'VARCHAR', status: 'VARCHAR',
                           created_at: 'TIMESTAMP', scheduled_at: 'TIMESTAMP', job_id: 'VARCHAR'})
  WHERE operation_type = 'ORPHAN_FILES_DELETION'
  GROUP BY table_uuid
)
SELECT table_uuid, database_name, table_name
FROM read_csv($folder || '/table_stats.csv', header = true, auto_detect = false,
              quote = '"', escape = '"',
              columns = {table_uuid: 'UUID', database_name: 'VARCHAR', table_name: 'VARCHAR',
                         snapshot: 'VARCHAR', table_properties: 'VARCHAR', updated_at: 'VARCHAR'})
LEFT JOIN history USING (table_uuid)
LEFT JOIN current USING (table_uuid)
WHERE (table_properties ->> '$."maintenance.optimizer.ofd.enabled"') = 'true'
  AND (failures[5] IS NULL OR success >= failures[5])
  AND CASE
        WHEN status IN ('PENDING', 'SCHEDULING') THEN false
        WHEN status = 'CANCELED' THEN true
        WHEN history.table_uuid IS NULL
          THEN scheduled_at IS NULL OR scheduled_at < $now::TIMESTAMP - INTERVAL 6 HOUR
        WHEN failures IS NULL OR success >= failures[1]
          THEN success < $now::TIMESTAMP - INTERVAL 24 HOUR
        ELSE failures[1] < $now::TIMESTAMP - INTERVAL 1 HOUR
      END
