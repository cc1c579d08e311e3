"""The `[microclust] on_failure` notifier of the session's Airflow."""

from airflow.sdk import BaseNotifier

from microclust.paths import get_home_directory

FAILED_RUNS_FILE = "failed_runs.txt"


class FileNotifier(BaseNotifier):
    def notify(self, context):
        with (get_home_directory() / FAILED_RUNS_FILE).open("a") as file:
            print(context["run_id"], file=file)


notifier = FileNotifier()
