import json

from microclust.scoring.reason_messages import describe_evidence

EVIDENCE = json.dumps(
    [{"sign": "same_contact", "kind": "qq", "value": "{kind}", "carriers": 1200}, {"sign": "crowd"}]
)


def test_messages_are_english_by_default():
    assert describe_evidence(EVIDENCE) == [
        "same QQ number in 1,200 comments ({kind})",
        "many different people under one post",
    ]


def test_message_ids_and_contact_kinds_are_translated_before_formatting():
    catalog = {
        "same {kind} in {carriers:,} comments ({value})": "{carriers:,} 条含{kind}（{value}）",
        "QQ number": "QQ 号",
        "many different people under one post": "多为同一帖子下的不同用户",
    }
    assert describe_evidence(EVIDENCE, catalog.__getitem__) == [
        "1,200 条含QQ 号（{kind}）",
        "多为同一帖子下的不同用户",
    ]
