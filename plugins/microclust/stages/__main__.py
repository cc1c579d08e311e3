"""`python -m microclust.stages STAGE WORKSPACE_URL SHARD_INDEX`: runs one job on a machine."""

import logging
import sys
from resource import RUSAGE_SELF, getrusage

from microclust.errors import MicroclustError
from microclust.runtime.process import configure_process

if __name__ == "__main__":
    configure_process()
    # These import Polars, which must happen after configure_process().
    from microclust.stages.jobs import Job
    from microclust.stages.workspace import Workspace

    logging.basicConfig(format="%(message)s", stream=sys.stdout)
    logging.getLogger("microclust").setLevel(logging.INFO)
    stage, workspace_url, shard_index = sys.argv[1:]
    try:
        Job(Workspace(workspace_url), stage, int(shard_index)).run()
    except MicroclustError as error:
        sys.exit(str(error))
    # Linux reports kibibytes, and macOS bytes.
    peak_bytes = getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{stage}: peak memory {peak_bytes // 10**6} MB")
