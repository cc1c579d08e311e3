-- The ids to delete: tonight's comments that a spam verdict covers.
-- Ask this view, comment by comment. A cluster's verdict need not cover all of its comments.
SELECT DISTINCT comment_id
FROM stored_comments
WHERE day = (SELECT MAX(day) FROM current_runs)
  AND verdict = 'spam'
  -- Such a comment had no id in the dump, so its comment_id is made from a row number.
  AND id_source <> 'missing'
ORDER BY comment_id;
