-- WordPress, on MySQL or MariaDB. Change the table prefix wp_ if yours differs.
-- Reads approved and pending comments, but no pingbacks, order notes, spam or trash.
SELECT
    comment_ID AS id,
    -- A guest has user_id 0. The name is not unique, but keeps e-mail addresses out of the results.
    CASE WHEN user_id > 0 THEN CONCAT('user ', user_id) ELSE comment_author END AS author,
    comment_author AS nickname,
    comment_author_url AS author_url,
    comment_post_ID AS post,
    comment_date_gmt AS time_utc,
    comment_content AS text
FROM wp_comments
-- These two columns are the index comment_approved_date_gmt.
WHERE comment_approved IN ('0', '1')
    AND comment_date_gmt >= :start_utc AND comment_date_gmt < :end_utc
    AND comment_type IN ('', 'comment', 'review')
ORDER BY comment_ID
