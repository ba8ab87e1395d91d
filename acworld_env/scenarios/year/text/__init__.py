"""The shop year through E-Commerce Bench's tools."""
