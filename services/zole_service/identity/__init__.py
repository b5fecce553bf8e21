"""Who people are: names, logins, their data and its erasure."""
