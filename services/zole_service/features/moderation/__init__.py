"""Reports from players, and what operators do about them: muting and renaming."""
