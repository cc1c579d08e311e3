-- Tonight's confirmed spam, by its verdict's category and by how the verdict reached it.
SELECT category, verdict_source, COUNT(*) AS comments
FROM stored_comments
WHERE day = (SELECT MAX(day) FROM current_runs)
  AND verdict = 'spam'
GROUP BY category, verdict_source
ORDER BY comments DESC, verdict_source;
