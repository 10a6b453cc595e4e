"""A support vector machine textbook that runs and checks itself."""

from svmqp.errors import InputError, KernelError, NotSeparableError, SolveError

__all__ = ["InputError", "KernelError", "NotSeparableError", "SolveError"]
