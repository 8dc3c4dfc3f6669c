"""The Housewright tab of the sidebar."""
