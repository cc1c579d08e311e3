-- Tonight's queue: probable spam with comments that no verdict covers yet, worst first.
SELECT campaign_id, cluster_id, family_id, score, size, uncovered, authors, posts, verdict,
       reasons, sample_text, role
FROM moderation_queue
WHERE day = (SELECT MAX(day) FROM current_runs)
  AND score >= 50
  AND uncovered > 0
ORDER BY score DESC, size DESC, cluster_id
LIMIT 100;
