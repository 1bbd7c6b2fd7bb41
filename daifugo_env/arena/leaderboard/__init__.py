"""The leaderboard: `entries` has its rules, `files` stores an entry, and `verifying` checks a bot's claim."""
