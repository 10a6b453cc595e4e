"""Kernels K(x, z) = Φ(x)ᵀΦ(z), and the test of whether a function is one."""

from svmqp.kernels.base import Function, Kernel, Product, Scaled, Sum, as_kernel
from svmqp.kernels.mercer import MercerCheck, check_mercer
from svmqp.kernels.standard import RBF, FeatureMap, Linear, Polynomial, Precomputed, Sigmoid, Spline

__all__ = [
    "RBF",
    "FeatureMap",
    "Function",
    "Kernel",
    "Linear",
    "MercerCheck",
    "Polynomial",
    "Precomputed",
    "Product",
    "Scaled",
    "Sigmoid",
    "Spline",
    "Sum",
    "as_kernel",
    "check_mercer",
]
