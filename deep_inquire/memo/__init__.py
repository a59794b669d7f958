"""The audit of somebody's memo, which the command, the Python API and the server share."""
