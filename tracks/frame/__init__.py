"""The frame track: ask for a script, build it, judge it, and feed the failures back."""
