"""Registers the plugin when this directory is copied into Airflow's plugins directory.

Airflow would import each file of the package as a top-level module, so `.airflowignore` hides it.
"""

from importlib.metadata import entry_points

# An installed package registers itself, and Airflow reports a second registration as an error.
if not entry_points(group="airflow.plugins", name="microclust"):
    from microclust.orchestration.plugin import MicroclustPlugin  # noqa: F401
