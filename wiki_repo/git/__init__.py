"""The wiki's repository and its remote, through the `git` program."""
