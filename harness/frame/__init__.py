"""The frame track: ask for a script, build it, judge it, feed the failures back."""
