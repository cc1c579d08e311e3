"""A verdict on a flood whose comments do not match each other, over several nights."""

from microclust.moderation.verdicts import undo_verdicts
from tests.support.flood_builders import ADVERT, generate_flood, generate_noise
from tests.support.run_builders import DatabaseFixture, make_date


def generate_text(rng):
    return ADVERT + generate_noise(rng, 30)


def run_night(database, day, texts):
    rows = [{"id": f"{day}-{index}", "text": text} for index, text in enumerate(texts)]
    database.run_pipeline(rows, day=day)


def read_spam_texts(database, day):
    query = "SELECT text FROM stored_comments WHERE verdict = 'spam' AND day = :day"
    return set(database.read_column(query, day=str(make_date(day))))


def test_verdict_on_a_flood_is_inherited_on_other_days_until_it_is_undone(tmp_path):
    database = DatabaseFixture(f"sqlite:///{tmp_path}/microclust.db")
    floods = {day: generate_flood(generate_text, seed=day) for day in (1, 2)}
    floods[3] = generate_flood(generate_text, size=20, seed=3)
    run_night(database, 1, floods[1])
    run_night(database, 2, floods[2])
    [campaign_id] = database.read_column("SELECT campaign_id FROM clusters WHERE run_id = 2")

    report = database.judge("spam", campaign_ids=[campaign_id])
    complaints = [f"{floods[3][0]}这是真的吗", f"{ADVERT}求问", f"别信：{floods[3][1]}"]
    run_night(database, 3, floods[3] + complaints)

    assert {day: read_spam_texts(database, day) for day in floods} == {
        day: set(texts) for day, texts in floods.items()
    }
    undo_verdicts(database.engine, report.verdict_ids, moderator="mod")
    assert not any(read_spam_texts(database, day) for day in floods)
