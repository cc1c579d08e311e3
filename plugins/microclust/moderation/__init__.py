"""Verdicts and campaigns.

`verdict_matching` and `verdict_resolution` are pure, and define which verdict a comment has.
`verdict_refresh` is the only writer of that result for a stored run. `verdicts` records and undoes
verdicts, and `verdict_snapshots` copies what they judged out of its run.
"""
