"""A window in which to move points and watch the fit and its certificate follow."""

from svmqp.plotting.explorer.window import Explorer, explore

__all__ = ["Explorer", "explore"]
