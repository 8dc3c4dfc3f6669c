"""Checks all that a run needs. Imports are late, since a broken install must still be told so."""
