"""The daily control: one action is a plan, which becomes the calls that a person would make."""
