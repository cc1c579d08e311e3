-- A cluster's comments, the weakest matches first.
SELECT comment_id, author, post, posted_at, similarity, verdict, text, verdict_source, exclusion
FROM clustered_comments
WHERE cluster_id = (
    -- Put a cluster_id here. This is the one at the top of tonight's queue.
    SELECT MIN(cluster_id) FROM moderation_queue WHERE day = (SELECT MAX(day) FROM current_runs)
)
ORDER BY similarity, record;
