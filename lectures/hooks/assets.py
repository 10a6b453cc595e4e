"""Files that pages make as they run."""

import hashlib

from matplotlib.figure import Figure

from svmqp.plotting import to_bytes

PUBLISHED: dict[str, bytes] = {}


def publish(path: str, content: bytes) -> str:
    """Add a file to the site, and return a link that works from any page."""
    PUBLISHED[path] = content
    return f"/{path}"


def picture(figure: Figure, description: str) -> str:
    """Markdown for a figure that exists in one theme only. The style sheet inverts it on a dark page."""
    svg = to_bytes(figure, "svg")
    name = f"pictures/{hashlib.sha256(svg).hexdigest()[:12]}"
    publish(f"{name}.png", to_bytes(figure, "png", dpi=110))  # for the notebook
    return f"![{description}]({publish(f'{name}.svg', svg)}#invert-in-dark)"
