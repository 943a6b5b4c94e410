"""Runs programs on CPython: a JSON list of sources in, and what each printed or raised out."""

import contextlib
import io
import json
import sys
import traceback
import warnings


def run(source):
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(compile(source, "<program>", "exec"), {"__name__": "__main__"})
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "<program>"]
        message = ": ".join(filter(None, [type(error).__name__, str(error)]))
        return f"line {lines[-1] if lines else error.lineno}: {message}"
    return printed.getvalue()


warnings.simplefilter("ignore")
json.dump({"version": sys.version_info.minor, "results": list(map(run, json.load(sys.stdin)))}, sys.stdout)
