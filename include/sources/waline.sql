-- Waline, on MySQL, MariaDB, PostgreSQL or SQLite. Change the table prefix wl_ if yours differs.
-- Reads approved and waiting comments, but none that is marked as spam.
SELECT
    id,
    nick AS author,
    link AS author_url,
    url AS post,
    insertedAt AS time,
    comment AS text
FROM wl_Comment
WHERE insertedAt >= :start AND insertedAt < :end
    AND status <> 'spam'
ORDER BY id
