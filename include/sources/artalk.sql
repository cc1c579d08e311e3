-- Artalk, on MySQL, MariaDB, PostgreSQL or SQLite. Add your db.table_prefix, if you set one.
-- Reads the published and pending comments of every site, but no deleted ones.
SELECT
    id,
    user_id AS author,
    page_key AS post,
    created_at AS time,
    content AS text
FROM comments
WHERE created_at >= :start AND created_at < :end
    AND deleted_at IS NULL
ORDER BY id
