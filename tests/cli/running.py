"""Running the command in this process."""

import json

from typer.testing import CliRunner

from svmqp.cli.app import app


def run(*arguments, code=0):
    """Strings are split at spaces, and paths are not. An exception that would be a traceback fails the test."""
    words = [word for each in arguments for word in (each.split() if isinstance(each, str) else [str(each)])]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def run_json(*arguments, code=0):
    return json.loads(run(*arguments, "--json", code=code).stdout)
