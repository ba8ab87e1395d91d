"""The long runs behind the manual's figures. Each prints a Markdown table."""
