"""Set a different sheet of exercises for each student, and mark what comes back.

>>> from svmqp import exercises
>>> exercise = exercises.generate("sphere", seed=3)
>>> exercise.mark({"alpha": "(0, 0, 0, 0, 0)"})["alpha"].feedback
'Not optimal: stationarity, Σ αᵢ = 1, fails.'
"""

from svmqp.exercises.exercise import Exercise
from svmqp.exercises.formats.notebook import self_check
from svmqp.exercises.grading import Gradebook, grade
from svmqp.exercises.kinds import KINDS
from svmqp.exercises.marks import Marks
from svmqp.exercises.sheets import Key, generate, make_sheets
from svmqp.exercises.storage import load_key
from svmqp.exercises.writing import write_sheets

__all__ = [
    "KINDS",
    "Exercise",
    "Gradebook",
    "Key",
    "Marks",
    "generate",
    "grade",
    "load_key",
    "make_sheets",
    "self_check",
    "write_sheets",
]
