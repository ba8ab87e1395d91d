"""The flat views: small observations and actions, translated to and from the ordinary ones."""
