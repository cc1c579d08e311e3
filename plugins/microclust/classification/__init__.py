"""The classifier that each site trains: logistic regression on hashed n-grams.

`sampling` chooses the night's unlabelled texts, `training` fits a `model.Classifier` to those and
to labelled examples, and `prediction` applies it to every comment.
"""
