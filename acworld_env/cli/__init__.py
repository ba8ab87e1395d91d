"""The `acworld` command. Each module here is one subcommand, or what they share."""
