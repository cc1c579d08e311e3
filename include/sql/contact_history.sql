-- A contact's history: day by day, how often it was posted, by how many, and how much was spam.
SELECT day, kind, value, COUNT(*) AS comments, COUNT(DISTINCT author) AS authors,
       COUNT(CASE WHEN verdict = 'spam' THEN 1 END) AS spam
FROM comment_contacts
WHERE value = (
    -- Put a contact here, such as '12345678'. This is tonight's most posted one.
    SELECT value FROM contacts
    WHERE run_id = (SELECT run_id FROM current_runs ORDER BY day DESC LIMIT 1)
    GROUP BY value ORDER BY COUNT(*) DESC, value LIMIT 1
)
GROUP BY day, kind, value
ORDER BY day;
