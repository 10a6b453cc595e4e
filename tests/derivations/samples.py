"""Right derivations, typed independently of the product as a student would type them."""

RIGHT = {
    "hard-margin": """\
L = 1/2 ||w||^2 - sum_i alpha_i (y_i (w.x_i + b) - 1)
dL/dw = w - sum_i alpha_i y_i x_i = 0
w = sum_i alpha_i y_i x_i
dL/db = -sum_i alpha_i y_i = 0
L = 1/2 w.w - w.w + sum_i alpha_i
max sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j x_i.x_j
alpha_i >= 0
sum_i alpha_i y_i = 0
f(x) = sum_i alpha_i y_i x_i.x + b
""",
    "soft-margin": """\
L = 1/2 ||w||^2 + C sum_i xi_i - sum_i alpha_i (y_i (w.x_i + b) - 1 + xi_i) - sum_i beta_i xi_i
dL/dw = w - sum_i alpha_i y_i x_i = 0
dL/db = -sum_i alpha_i y_i = 0
dL/dxi_i = C - alpha_i - beta_i = 0
L = -1/2 ||w||^2 + sum_i alpha_i + sum_i xi_i (C - alpha_i - beta_i)
max sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j K(x_i, x_j)
0 <= alpha_i <= C
sum_i alpha_i y_i = 0
alpha_i (y_i (w.x_i + b) - 1 + xi_i) = 0
(C - alpha_i) xi_i = 0
f(x) = sum_i alpha_i y_i K(x_i, x) + b
""",
    "svr": """\
L = 1/2 ||w||^2 + C sum_i (xi_i + xi*_i) - sum_i (beta_i xi_i + beta*_i xi*_i)
    - sum_i alpha_i (eps + xi_i + y_i - w.x_i - b) - sum_i alpha*_i (eps + xi*_i - y_i + w.x_i + b)
w = sum_i (alpha*_i - alpha_i) x_i
dL/db = sum_i (alpha_i - alpha*_i) = 0
dL/dxi_i = C - alpha_i - beta_i = 0
dL/dxi*_i = C - alpha*_i - beta*_i = 0
max -1/2 sum_ij (alpha*_i - alpha_i)(alpha*_j - alpha_j) K(x_i, x_j)
    - eps sum_i (alpha_i + alpha*_i) + sum_i y_i (alpha*_i - alpha_i)
sum_i (alpha_i - alpha*_i) = 0
0 <= alpha_i <= C
0 <= alpha*_i <= C
alpha*_i (eps + xi*_i - y_i + w.x_i + b) = 0
f(x) = sum_i (alpha*_i - alpha_i) K(x_i, x) + b
""",
    "sphere": """\
L = R^2 + C sum_i xi_i - sum_i alpha_i (R^2 + xi_i - ||x_i - o||^2) - sum_i beta_i xi_i
dL/dR = 2 R (1 - sum_i alpha_i) = 0
dL/do = -2 sum_i alpha_i (x_i - o) = 0
o = sum_i alpha_i x_i
dL/dxi_i = C - alpha_i - beta_i
max sum_i alpha_i K(x_i, x_i) - sum_ij alpha_i alpha_j K(x_i, x_j)
sum_i alpha_i = 1
0 <= alpha_i <= C
f(x) = K(x, x) - 2 sum_i alpha_i K(x_i, x) + sum_ij alpha_i alpha_j K(x_i, x_j) - R^2
""",
    "ranking": """\
L = 1/2 ||w||^2 + C sum_ij xi_ij - sum_ij alpha_ij (w.x_i - w.x_j - 1 + xi_ij) - sum_ij beta_ij xi_ij
w = sum_{(i,j) in P} alpha_ij (x_i - x_j)
dL/dxi_ij = C - alpha_ij - beta_ij = 0
max sum_ij alpha_ij - 1/2 sum_ij sum_kl alpha_ij alpha_kl (x_i - x_j).(x_k - x_l)
0 <= alpha_ij <= C
f(x) = sum_ij alpha_ij (K(x_i, x) - K(x_j, x))
""",
}
