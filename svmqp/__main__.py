"""`python -m svmqp` is the `svmqp` command."""

from svmqp.cli.app import app

if __name__ == "__main__":
    app(prog_name="svmqp")
