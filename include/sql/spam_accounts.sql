-- The accounts behind tonight's confirmed spam, the busiest first.
SELECT author, COUNT(*) AS comments, COUNT(DISTINCT cluster_id) AS clusters,
       MIN(posted_at) AS first_posted_at, MAX(posted_at) AS last_posted_at
FROM stored_comments
WHERE day = (SELECT MAX(day) FROM current_runs)
  AND verdict = 'spam'
  AND author IS NOT NULL
  -- A name that many people share, such as guest, is not an account.
  AND author NOT IN (SELECT author FROM anonymous_authors)
GROUP BY author
ORDER BY comments DESC, author
LIMIT 100;
