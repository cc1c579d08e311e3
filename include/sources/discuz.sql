-- Discuz! X, on MySQL or MariaDB. Change the table prefix pre_ if yours differs.
-- Reads first posts and replies that are visible (0) or await moderation (-2).
SELECT
    pid AS id,
    -- A guest has authorid 0.
    NULLIF(authorid, 0) AS author,
    tid AS post,
    dateline AS time,
    CONCAT_WS('\n', NULLIF(subject, ''), message) AS text
FROM pre_forum_post
WHERE dateline >= :start_unix AND dateline < :end_unix
    AND invisible IN (0, -2)
ORDER BY pid
