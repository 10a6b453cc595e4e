"""The `svmqp` command: parse, call, print."""
