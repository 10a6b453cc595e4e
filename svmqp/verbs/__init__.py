"""The three verbs: solve, verify and cross_check."""
