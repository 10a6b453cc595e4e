"""Small seeded files for each task."""

import numpy as np


def table(task, rows=30, classes=2, seed=0):
    """CSV text with two numeric features on different scales, a text column, and a target last."""
    random = np.random.default_rng(seed)
    group = np.arange(rows) % classes
    u = random.normal(size=rows) * 0.3 + 3 * np.cos(2.0 * group)
    v = 100 + 10 * (random.normal(size=rows) * 0.3 + 3 * np.sin(2.0 * group))
    colour = random.choice(["red", "grün"], rows)
    y = np.array(["ant", "bee", "cat", "dog"])[group]
    if task in ("regression", "ranking"):
        y = (u + random.normal(size=rows) * 0.3).round(2 if task == "regression" else 0)
    lines = (f"{a:.3f},{b:.2f},{c},{d}\n" for a, b, c, d in zip(u, v, colour, y, strict=True))
    return "u,v,colour,y\n" + "".join(lines)


def wide(rows=12):
    """LIBSVM text that stays sparse all the way into the model."""
    return "".join(f"{i % 2} {1 + i % 2}:1 {3 + i}:0.5 {600 + i}:{i / 10}\n" for i in range(rows))
