"""The parameters of the scores that span nights, in the units of `weights`."""

from microclust.scoring.ramps import Ramp

# --- Contacts ---

CONTACT_WINDOW_DAYS = 28
CONTACT_WEIGHT_FACTOR = 0.6
# A chat id reaches a score of 50 in three differently worded comments.
CONTACT_POINTS_PER_COMMENT_DOUBLING = 0.15
CONTACT_POINTS_PER_WORDING_DOUBLING = 0.25
CONTACT_POINTS_PER_DAY_DOUBLING = 0.2
# The limit for a link, a hotline or an appeal, which keeps it under 50 however many share it.
MAX_HARMLESS_USE_POINTS = 0.45
CONTACT_PHRASE_POINTS = 0.2
CONTACT_VERDICT_POINTS = 0.2
# The fraction of the contact's comments that are adverts, appeals or judged spam.
CONTACT_EVIDENCE_RAMP = Ramp(0.2, 0.5)
MIN_SELLING_PHRASES_IN_ADVERT = 2
# An appeal may well say 免费咨询热线.
MAX_SELLING_PHRASES_IN_APPEAL = 3

# --- Accounts ---

ACCOUNT_WINDOW_DAYS = 8
# Two people may write a shorter text independently. The unit is that of `min_length`.
MIN_DISTINCTIVE_LENGTH = 10
MIN_DISTINCTIVE_BYTES = 30
# A text that more accounts post in the window is a meme, and posting it is not copying.
MAX_AUTHORS_OF_COPIED_TEXT = 8
# Three nights of one text, or three copied texts, reach a score of 50.
ACCOUNT_POINTS_PER_NIGHT_DOUBLING = 0.65
ACCOUNT_POINTS_PER_COPY_DOUBLING = 0.65
# The fraction of the account's long texts that are copies.
ACCOUNT_COPY_FRACTION_RAMP = Ramp(0.25, 0.6)
