"""Run every classifier and filter in Weka's jar here and in stock Weka, and list any difference.

Each runs with 1 job and with 8, on data with dates, strings, weights and gaps. A slice of this
runs among the tests.
"""

import logging
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import oracle
import stock_weka

if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WEKA_BRIDGE_CACHE=scratch, WEKA_HOME=scratch)
        oracle.start()
        specs = [spec for spec in stock_weka.every_spec() if all(w in spec for w in sys.argv[1:])]
        tally = Counter()
        for kind, path in stock_weka.write_data(Path(scratch)).items():
            for spec, outcome in stock_weka.outcomes(specs, path).items():
                tally[outcome] += 1
                if outcome not in stock_weka.AGREEING:
                    print(f"{kind}: {outcome}: {spec}", flush=True)
    print(f"{len(specs)} specs:", ", ".join(f"{n} {outcome}" for outcome, n in tally.items()))
    os._exit(any(outcome not in stock_weka.AGREEING for outcome in tally))
