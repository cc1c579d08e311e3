-- Tonight's comments that a verdict nearly covers, such as warnings, and why it does not.
SELECT comment_id, campaign_id, score, exclusion, author, text
FROM stored_comments
WHERE day = (SELECT MAX(day) FROM current_runs)
  AND exclusion IS NOT NULL
  AND verdict IS NULL
ORDER BY record
LIMIT 100;
