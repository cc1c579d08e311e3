"""The parameters of the score.

The unit is the point: one point means "probably spam" and gives a score of 50. A `*_POINTS` value
is added, a `*_BOOST` adds that fraction to other points, and a `*_DISCOUNT` removes that fraction.
A ramp scales a feature to [0, 1]. Fractions of comments are relative to the cluster's size.
"""

from microclust.scoring.ramps import LogRamp, Ramp

# --- Specificity: how unlikely two people are to write the same text independently ---

# jieba's default for an unknown word is its median IDF, which would make every English word rare.
UNKNOWN_CHINESE_WORD_IDF = 12.0
UNKNOWN_OTHER_WORD_IDF = 9.0
UNKNOWN_CHARACTER_IDF = 4.0
SPECIFICITY_IDF_RAMP = Ramp(20, 60)
# An estimate for single comments, which are too many to segment into words.
SPECIFICITY_BYTE_RAMP = Ramp(12, 36)
MIN_SPECIFICITY_OF_UNCOMMON_TEXT = 0.5

# --- Floods: one account repeats the texts of one family ---

FLOOD_POINTS_PER_DOUBLING = 0.55
# Doublings that give no points. They allow for double submissions and for common phrases.
FREE_DOUBLINGS = 0.5
FREE_DOUBLINGS_FOR_COMMON_PHRASE = 2
FLOODER_COUNT_BOOST = 0.5
FLOODER_COUNT_RAMP = LogRamp(1, 16)
# A text like those that an import labels ok needs twice the copies: it may be a regular's greeting.
KEPT_TEXT_FLOOD_DISCOUNT = 1 / 3

# A generator wrote these texts, so they reach a moderator whatever they say.
GENERATED_TEXT_POINTS = 1.2

# --- Copiers: accounts that post specific texts from several families ---

COPIER_POINTS = 0.3
MIN_COPIER_FAMILY_COUNT = 3

# --- Bursts: the shortest time window that contains most of the comments ---

BURST_POINTS = 0.65
BURST_FRACTION = 0.6
MIN_BURST_SIZE = 4
BURST_SIZE_RAMP = LogRamp(2, 16)
# The intensity falls with the window's length, and with the fraction of all other comments in it.
BURST_MINUTES_RAMP = LogRamp(10, 360)
BURST_BACKGROUND_RAMP = Ramp(0, 0.5)

# --- Contacts: legitimate comments share pages and hotlines, but rarely a chat id ---

CHAT_CONTACT_POINTS = 1.1
SHORTENED_URL_POINTS = 0.9
OTHER_CONTACT_POINTS = 0.75
SHARED_HOST_URL_POINTS = 0.5
# The points above are multiplied by a factor that grows with the contact's frequency in the run.
CONTACT_BASE_FACTOR = 0.8
CONTACT_FREQUENCY_FACTOR = 0.3
CONTACT_FREQUENCY_RAMP = LogRamp(2, 20)
OBFUSCATED_CONTACT_POINTS = 0.5
# A crowd forwards one contact, whereas a campaign rotates its contacts as they are blocked.
CONTACT_ROTATION_BOOST = 0.3
MAX_TOP_CONTACT_FRACTION_FOR_ROTATION = 0.7

# --- Phrases ---

# A phrase counts fully if half of the comments contain it, as obfuscation hides it in the others.
PHRASE_FRACTION_RAMP = Ramp(0, 0.5)
# A match by pronunciation alone is less certain: 网络简直 is not 网络兼职.
PHONETIC_MATCH_DISCOUNT = 0.5
FIRST_SOLICITING_PHRASE_POINTS = 1.05
EXTRA_SOLICITING_PHRASE_POINTS = 0.3
MAX_EXTRA_SOLICITING_PHRASES = 2
SELLING_PHRASE_POINTS = 0.25
MAX_SELLING_PHRASES = 5
# An offer with a way to respond is more than the sum of the two, each of which is often harmless.
OFFER_WITH_CHAT_ID_POINTS = 0.7
# Selling phrases occur by chance in a long text, but rarely together with a contact.
BYTES_PER_FREE_SELLING_PHRASE = 600
FREE_SELLING_PHRASES_WITHOUT_CONTACT = 0.5

# --- Obfuscation: the level is the sum of three terms, limited to 1 ---

OBFUSCATION_POINTS = 0.5
OBFUSCATED_CHARACTERS_WEIGHT = 0.7
RESPELLED_PHRASE_WEIGHT = 0.4
HOMOPHONE_COUNT_RAMP = Ramp(1, 4)

# --- Size factor for contacts and selling phrases: two copies are often a double submission ---

CLUSTER_BASE_FACTOR = 0.7
CLUSTER_SIZE_FACTOR = 0.3
CLUSTER_SIZE_RAMP = LogRamp(2, 5)

# --- Boosts: they give nothing without other evidence ---

SPREAD_BOOST = 0.3
POST_COUNT_RAMP = LogRamp(1, 16)
# The fraction of comments outside the most frequent post. It scales spread and bursts, because
# the readers of one post react at the same time and in the same words.
POST_DISPERSION_RAMP = Ramp(0.3, 0.7)
DEFAULT_POST_DISPERSION = 0.5
VARIANT_BOOST = 0.2
VARIANT_COUNT_RAMP = LogRamp(2, 16)
VARIANT_FRACTION_RAMP = Ramp(0, 0.5)

# --- Discounts for benign intent: warnings and appeals for help ---

WARNING_DISCOUNT = 0.85
FIRST_APPEAL_PHRASE_DISCOUNT = 0.65
SECOND_APPEAL_PHRASE_DISCOUNT = 0.15
FIRST_BENIGN_PHRASE_RAMP = Ramp(0.3, 1)
SECOND_BENIGN_PHRASE_RAMP = Ramp(1, 2)
# Spam that imitates benign intent loses the discount through obfuscation or commercial phrases.
BENIGN_OBFUSCATION_RAMP = Ramp(0.7, 1)
APPEAL_COMMERCIAL_PHRASE_RAMP = Ramp(2, 4)
# The part of the discount that applies to flood points.
BENIGN_FLOOD_FACTOR = 0.5

# --- Discount for crowds: many authors, one post, few variants and no soliciting ---

CROWD_DISCOUNT = 0.35
CROWD_AUTHOR_COUNT_RAMP = LogRamp(4, 16)
CROWD_FRACTION_RAMP = Ramp(0.6, 0.9)
CROWD_PHRASE_POINTS_RAMP = Ramp(0.2, 0.7)

# --- The classifier: its probability is the score, within these limits ---

MIN_SPAM_PROBABILITY = 0.05
MAX_SPAM_PROBABILITY = 0.99
UNSUPERVISED_DISCOUNT = 0.55
# Below this, the reasons call the resemblance slight and name no words.
MIN_EXPLAINED_PROBABILITY = 0.25

# --- Ranking: flagged floods score 50 to 59, and flagged adverts 60 or more ---

FLOOD_POINT_RANGE = 0.31
MIN_ADVERT_POINTS = 0.7

# --- Earlier verdicts ---

SPAM_VERDICT_POINTS = 5.0
SPAM_CONTACT_POINTS = 1.5
SPAM_AUTHOR_POINTS = 1.2
OK_TEXT_WITH_NEW_CONTACT_POINTS = 0.5
MIN_POINTS_TO_REVIEW = 1.0
# Where contacts are often ok, a judged text with another contact is usually a templated notice.
UNTRUSTED_REVIEW_DISCOUNT = 0.1

# --- Profiles: an advert in the author's nickname or link ---

PROFILE_POINTS = 1.2
MIN_AUTHORS_OF_SHARED_LINK = 3
# A domain with so many different links, and most of all links, hosts the site's own profile pages.
MIN_OWN_SITE_LINK_COUNT = 10
MIN_OWN_SITE_LINK_FRACTION = 0.5

# --- Accounts: the largest flood gives its points in full, and these are added ---

# An account is scored if it reaches one of these counts or has a spam verdict.
ACCOUNT_MIN_REPEAT_COUNT = 3
ACCOUNT_MIN_SPAM_COMMENT_COUNT = 2
ACCOUNT_EXTRA_FLOOD_FACTOR = 0.3
ACCOUNT_MAX_EXTRA_FLOOD_POINTS = 1
ACCOUNT_CONTACT_FACTOR = 1.5
ACCOUNT_CONTACT_COUNT_RAMP = LogRamp(1, 8)
ACCOUNT_BENIGN_CONTACT_DISCOUNT = 0.8
MIN_SPAM_CLUSTER_POINTS = 1
ACCOUNT_SPAM_CLUSTER_FACTOR = 0.5
ACCOUNT_MAX_SPAM_CLUSTER_POINTS = 2
ACCOUNT_SPAM_COMMENT_COUNT_RAMP = LogRamp(2, 16)
ACCOUNT_BURST_POINTS = 0.5
ACCOUNT_SPREAD_BOOST = 0.4
# A scored account is listed if it reaches one of these.
ACCOUNT_MIN_LISTED_POINTS = 0.15
ACCOUNT_MIN_LISTED_REPEAT_COUNT = 5

# --- Evidence ---

# A signal that moves the score by less than about 3 counts, but is omitted from the evidence.
MIN_EVIDENCE_POINTS = 0.05
