"""Roles: how similar texts differ in intent.

An advert, a warning that quotes it and the remark that it was copied from are all similar texts,
but must never share a verdict. `profiles` describes one text, `comparison` compares two, and
`originals` separates a remark's authors from the accounts that copy it.
"""
