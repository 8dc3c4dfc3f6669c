"""One folder for each kind of task. `evaluation.track.track_named` finds its `track.py`."""
