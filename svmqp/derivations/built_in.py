"""The ten formulations' primals, in the language in which users write their own."""

_MARGIN = "y_i (w^T phi(x_i) + b)"
_TUBE = """
    subject to w^T phi(x_i) + b - y_i <= epsilon + xi_i
               y_i - w^T phi(x_i) - b <= epsilon + xi*_i
               xi_i, xi*_i >= 0"""

_TEXTS = {
    "hard-margin": f"""
    minimise 1/2 ||w||^2 over w, b
    subject to {_MARGIN} >= 1""",
    "soft-margin": f"""
    minimise 1/2 ||w||^2 + C sum_i xi_i over w, b, xi
    subject to {_MARGIN} >= 1 - xi_i
               xi_i >= 0""",
    "svr": f"""
    minimise 1/2 ||w||^2 + C sum_i (xi_i + xi*_i) over w, b, xi, xi*{_TUBE}""",
    "sphere": """
    minimise R^2 + C sum_i xi_i over R^2, o, xi
    subject to ||phi(x_i) - o||^2 <= R^2 + xi_i
               xi_i >= 0""",
    "ranking": """
    minimise 1/2 ||w||^2 + C sum_{(i,j) in P} xi_ij over w, xi
    subject to w^T (phi(x_i) - phi(x_j)) >= 1 - xi_ij
               xi_ij >= 0""",
    "nu-svc": f"""
    minimise 1/2 ||w||^2 - nu rho + 1/m sum_i xi_i over w, b, xi, rho
    subject to {_MARGIN} >= rho - xi_i
               xi_i >= 0""",
    "nu-svr": f"""
    minimise 1/2 ||w||^2 + C (m nu epsilon + sum_i (xi_i + xi*_i)) over w, b, xi, xi*, epsilon{_TUBE}""",
    "one-class": """
    minimise 1/2 ||w||^2 - rho + 1/(nu m) sum_i xi_i over w, xi, rho
    subject to w^T phi(x_i) >= rho - xi_i
               xi_i >= 0""",
    "squared-slack": f"""
    minimise 1/2 ||w||^2 + C sum_i xi_i^2 over w, b, xi
    subject to {_MARGIN} >= 1 - xi_i""",
    "bsvm": f"""
    minimise 1/2 ||w||^2 + 1/2 b^2 + C sum_i xi_i over w, b, xi
    subject to {_MARGIN} >= 1 - xi_i
               xi_i >= 0""",
}

PRIMALS = {name: text.replace("\n    ", "\n").lstrip() + "\n" for name, text in _TEXTS.items()}
