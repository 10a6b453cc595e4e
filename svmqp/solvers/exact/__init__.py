"""The box form solved in fractions.

tableau      Gaussian elimination without rounding
polytope     the simplex method, for moves along which the objective is flat
active_set   one optimum, and the set of all optima
definite     whether a Gram matrix is positive semidefinite
"""
