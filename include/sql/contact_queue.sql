-- Tonight's contacts that are still to judge, by their use over the last four weeks.
SELECT kind, value, score, comments, authors, days, reasons
FROM suspect_contacts
WHERE day = (SELECT MAX(day) FROM current_runs)
  AND verdict IS NULL
ORDER BY score DESC, comments DESC, value
LIMIT 100;
