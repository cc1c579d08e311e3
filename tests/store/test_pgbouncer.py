"""The store behind PgBouncer in transaction mode."""

import psycopg

from tests.support.run_builders import ADVERT, DatabaseFixture


def test_clients_that_share_a_session_leave_no_state_in_it(pgbouncer_url):
    clients = [DatabaseFixture(pgbouncer_url) for _ in range(2)]
    clients[0].load_clusters([ADVERT] * 2)
    # psycopg would prepare a statement on its sixth execution.
    for client, verdict in zip(clients, ["spam", "ok"], strict=True):
        for _ in range(6):
            client.read_verdicts()
        client.judge_cluster(verdict, ADVERT)
        assert client.read_verdicts() == {ADVERT: verdict}
        assert client.read_column("SHOW jit") == ["off"]
        client.engine.dispose()

    with psycopg.connect(pgbouncer_url) as other_client:
        state = other_client.execute("""SELECT
            (SELECT count(*) FROM pg_prepared_statements),
            (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()),
            current_setting('jit')""")
        assert state.fetchone() == (0, 0, "on")
