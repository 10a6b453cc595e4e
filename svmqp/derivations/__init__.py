"""Derive a dual from its primal, and check somebody's derivation line by line."""
