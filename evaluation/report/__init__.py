"""The leaderboard, with its statistics, as a page, CSV and JSON."""
