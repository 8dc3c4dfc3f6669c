"""As `inspect eval housewright/frame --model MODEL --limit 2`, from Python."""

import sys

from inspect_ai import eval

(log,) = eval("housewright/frame", model=sys.argv[1], limit=2, log_images=True)
for score in log.results.scores:
    print(score.name, score.metrics["mean"].value)
