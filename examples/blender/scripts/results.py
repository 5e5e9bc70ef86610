"""Skill results are plain dicts, with rich content under context["__rich__"]."""

import json


def emit(mark, value):
    print(f"\n@{mark} {json.dumps(value, allow_nan=False)}", flush=True)


def success(message, rich=None, **context):
    return {"success": True, "message": message, "prompt": None, "error": None, "context": {**context, "__rich__": rich}}


def failure(message, error):
    return {"success": False, "message": message, "prompt": None, "error": error, "context": {}}
