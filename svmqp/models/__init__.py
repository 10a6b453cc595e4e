"""Fitting a file's data, and keeping the result as a JSON model."""

from svmqp.models.fitting import Fit, fit
from svmqp.models.model import Model
from svmqp.models.recipe import Recipe
from svmqp.models.storage import load_model, save_model

__all__ = ["Fit", "Model", "Recipe", "fit", "load_model", "save_model"]
