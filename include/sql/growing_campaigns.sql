-- Growing campaigns: probable or confirmed spam that is larger tonight than the night before.
SELECT tonight.campaign_id, tonight.score, tonight.verdict, COALESCE(earlier.size, 0) AS size_before,
       tonight.size, tonight.size - COALESCE(earlier.size, 0) AS growth, tonight.sample_text
FROM moderation_queue AS tonight
LEFT JOIN clusters AS earlier
       ON earlier.campaign_id = tonight.campaign_id
      AND earlier.run_id = (SELECT run_id FROM current_runs ORDER BY day DESC LIMIT 1 OFFSET 1)
WHERE tonight.day = (SELECT MAX(day) FROM current_runs)
  AND (tonight.verdict = 'spam' OR tonight.verdict IS NULL AND tonight.score >= 50)
  AND tonight.size > COALESCE(earlier.size, 0)
ORDER BY growth DESC, tonight.campaign_id
LIMIT 50;
