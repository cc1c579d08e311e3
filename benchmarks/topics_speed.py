"""Time `microclust topics` and the scikit-learn baseline, each as a whole process.

    python benchmarks/topics_speed.py DUMP.parquet

The baseline is given the number of topics that microclust found, and stores no result.
"""

import argparse
import re
import sys
from pathlib import Path

from speed import MICROCLUST, measure_process

BASELINE_SCRIPT = Path(__file__).with_name("topics_baseline.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump")
    dump = parser.parse_args().dump
    measurement = measure_process(MICROCLUST, "topics", dump)
    [topic_count] = re.findall(r"^Topics: (\d+)", measurement.stdout, re.MULTILINE)
    print(f"microclust   {measurement}  {topic_count} topics", flush=True)
    baseline = measure_process(sys.executable, BASELINE_SCRIPT, dump, topic_count)
    time_ratio = measurement.seconds / baseline.seconds
    print(f"scikit-learn {baseline}  microclust takes {time_ratio:.0%} of its time")


if __name__ == "__main__":
    main()
