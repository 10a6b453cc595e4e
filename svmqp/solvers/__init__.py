"""Solvers. They know nothing of any one formulation."""
