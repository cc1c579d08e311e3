"""Format the `evidence` JSON as translatable messages."""

import json
from collections.abc import Callable


def N_(message_id: str) -> str:
    """Mark `message_id` for gettext extraction without translating it."""
    return message_id


# Signal names and placeholders are keys of the stored evidence, so they cannot be renamed.
SIGNAL_MESSAGES = {
    "one_account": N_("{repeats:,} such comments from one account"),
    "few_accounts": N_("{repeaters:,} accounts repeated it, up to {repeats:,} times each"),
    "generated": N_("{comments:,} comments generated from one template"),
    "copiers": N_("{copiers:,} of its comments came from accounts that post other copied texts"),
    "burst": N_("{burst:,} comments within {minutes:,} min"),
    "same_contact": N_("same {kind} in {carriers:,} comments ({value})"),
    "many_contacts": N_("{contacts:,} different contacts, such as {kind} {value}"),
    "one_contact": N_("carries {kind} {value}"),
    "hidden_contact": N_("the contact is written in disguise"),
    "phrases": N_("soliciting phrases: {phrases}"),
    "profile": N_("an advert in the author's name or profile link: {profile}"),
    "disguise": N_("disguised with swapped characters, symbols or invisible letters"),
    "spread": N_("{authors:,} accounts across {posts:,} posts"),
    "posts": N_("across {posts:,} posts"),
    "spellings": N_("{variants:,} spellings of one text"),
    "learned_words": N_("worded like this site's spam: {words}"),
    "learned_style": N_("written like this site's spam"),
    "learned_slightly": N_("slightly like this site's spam"),
    "rules_overruled": N_("contacts and phrases are often judged ok on this site"),
    "judged_spam": N_("matches a text or contact judged spam"),
    "spam_contact": N_("carries a contact from a text judged spam"),
    "spam_accounts": N_("{by_spammers:,} of its comments came from accounts judged spam"),
    "like_spam": N_("resembles judged comments, but their verdict does not cover it"),
    "new_contact": N_("judged ok before, but now has a new contact"),
    "warning": N_("reads as a warning ({goodwill})"),
    "appeal": N_("reads as an appeal for help ({goodwill})"),
    "crowd": N_("many different people under one post"),
    "stock": N_("a short or common phrase"),
    "judged_ok": N_("judged ok"),
    "allowed": N_("on the allow-list"),
    "nothing": N_("alike, with no other sign of spam"),
    "flood": N_("posted one text {repeats:,} times"),
    "more_floods": N_("repeated {floods:,} different texts"),
    "in_spam": N_("{in_spam:,} comments in probable spam"),
    "spam_account": N_("the account was judged spam"),
    "nights": N_("posted one text on {nights:,} nights"),
    "copies": N_("copied {copies:,} earlier comments by other accounts"),
    "used_once": N_("in one comment"),
    "used_often": N_("in {comments:,} comments"),
    "used_by_many": N_("in {comments:,} comments by {authors:,} accounts"),
    "wordings": N_("in {wordings:,} different wordings"),
    "days": N_("on {days:,} days"),
    "in_adverts": N_("sales phrases in {in_adverts:,} of its comments"),
    "in_judged_spam": N_("{in_spam:,} of its comments judged spam"),
    "in_appeals": N_("an appeal for help in {in_appeals:,} of its comments"),
}
CONTACT_KIND_LABELS = {
    "url": N_("link"),
    "domain": N_("domain"),
    "email": N_("e-mail address"),
    "phone": N_("phone number"),
    "qq": N_("QQ number"),
    "wechat": N_("WeChat id"),
    "telegram": N_("Telegram id"),
}


def describe_evidence(evidence: str, translate: Callable[[str], str] = str) -> list[str]:
    """Return one message for each signal in the `evidence` JSON of a cluster, account or contact.

    `translate` receives each message id and contact kind label before formatting. The messages
    contain contacts, which are user input and must be escaped for display.
    """
    messages = []
    for signal in json.loads(evidence):
        if "kind" in signal:
            signal["kind"] = translate(CONTACT_KIND_LABELS[signal["kind"]])
        messages.append(translate(SIGNAL_MESSAGES[signal["sign"]]).format_map(signal))
    return messages
