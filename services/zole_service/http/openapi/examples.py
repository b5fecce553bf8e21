"""Whole examples for the OpenAPI document: a feature's own, or put together from their fields'."""

from pathlib import Path
from typing import Any

import yaml

from zole.codec import Json

EXAMPLE_TIME = "2027-01-05T18:00:02.120Z"
_PLAIN = {"string": "…", "integer": 0, "number": 0, "boolean": False}


class Examples:
    def __init__(self, schemas: Json, chosen: Json) -> None:
        self._schemas = schemas
        written = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
        self._chosen = chosen | written["schemas"]
        self._texts = written["texts"]
        self.shared: Json = {}

    def add_to(self, body: Json, operation: str) -> None:
        """Give a request or a response its examples. Those of named schemas are shared."""
        for media_type, media in body.get("content", {}).items():
            if "example" in media or "examples" in media:
                continue
            if name := media["schema"].get("$ref", "").rpartition("/")[2]:
                self.shared[name] = {"value": self._of(media["schema"])}
                media["examples"] = {name: {"$ref": f"#/components/examples/{name}"}}
            else:
                text = self._texts.get(f"{operation} {media_type}", self._texts.get(media_type))
                media["example"] = text or self._of(media["schema"])

    def _of(self, schema: Json) -> Any:
        if schema.get("examples"):
            return schema["examples"][0]
        if "example" in schema:
            return schema["example"]
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            made = self._of(self._schemas[name])
            chosen = self._chosen.get(name, made)
            # An answer's schema may have grown fields that the chosen example lacks.
            return made | chosen if self._schemas[name].get("required") else chosen
        if choices := schema.get("allOf") or schema.get("anyOf") or schema.get("oneOf"):
            return self._of(choices[0])
        kind = schema.get("type", "object")
        if isinstance(kind, list) and "null" in kind:
            return None
        if kind == "array":
            return [self._of(schema["items"])] * schema.get("minItems", 1)
        if kind == "object":
            properties = schema.get("properties", {})
            names = schema.get("required") or [n for n, p in properties.items() if "examples" in p]
            return {name: self._of(properties[name]) for name in properties if name in names}
        known = schema.get("enum") or schema.get("x-extensible-enum") or [_PLAIN[kind]]
        return (
            EXAMPLE_TIME if schema.get("format") == "date-time" else schema.get("const", known[0])
        )
