"""Fields that many schemas share."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from marshmallow import INCLUDE, Schema, ValidationError, fields, validate

from zole import InvalidError, parse_card
from zole.instants import Instant
from zole_service.text.names import clean_name
from zole_service.text.printable import SEPARATORS
from zole_service.text.times import first_instant

EXAMPLE_ID = "7f3a9c1e5b2d4068a1c3"
EXAMPLE_HASH = "9f2c4e6a8b0d1f3e5a7c9b1d3f5e7a9c0b2d4f6e8a1c3e5b7d9f0a2c4e6b8d0f"


class Answer(Schema):
    """An object in a response. Later releases may add fields to it."""

    class Meta:
        unknown = INCLUDE


def about(description: str, example: object = None) -> dict[str, Any]:
    """A field's `metadata`."""
    return {"description": description} | ({} if example is None else {"examples": [example]})


def always(kind: Any, description: str, example: object = None, *, null: bool = False) -> Any:
    """A field of an answer that is never left out. `kind` is a field class or a schema."""
    options: dict[str, Any] = {"required": True, "allow_none": null}
    options["metadata"] = about(description, example)
    return fields.Nested(kind, **options) if issubclass(kind, Schema) else kind(**options)


def list_of(inner: Any, description: str, example: object = None, *, null: bool = False) -> Any:
    if isinstance(inner, type) and issubclass(inner, Schema):
        inner = fields.Nested(inner)
    return fields.List(inner, required=True, allow_none=null, metadata=about(description, example))


def time(description: str, *, null: bool = False) -> Any:
    return always(fields.DateTime, description, "2027-01-05T18:00:02.120Z", null=null)


def open_enum(values: Any, description: str, *, null: bool = False) -> Any:
    """One of a `Literal`'s values, or of a list's, or one that a later release adds."""
    known: Iterable[str] = get_args(values) or values
    metadata = about(description, next(iter(known))) | {"x-extensible-enum": list(known)}
    return fields.String(required=True, allow_none=null, metadata=metadata)


def whole(least: int, most: int | None, description: str, example: int, **options: Any) -> Any:
    """An integer in a body, where "3" and 3.5 are mistakes."""
    return fields.Integer(
        strict=True,
        validate=validate.Range(least, 2**53 - 1 if most is None else most),
        metadata=about(description, example),
        **options,
    )


def one_of(values: Iterable[str], description: str, **options: Any) -> Any:
    choices = list(values)
    return fields.String(
        validate=validate.OneOf(choices), metadata=about(description, choices[0]), **options
    )


def entropy() -> Any:
    return fields.String(
        validate=validate.Length(1, 256),
        metadata=about("Any fresh random text. It goes into the next shuffle.", "k3Jx9vQ2mB7w"),
    )


class Hash(fields.String):
    """32 bytes as hex digits, which are read in lower case."""

    def __init__(self, description: str, **options: Any) -> None:
        error = "Must be 64 hex digits."
        valid = [
            validate.Regexp("^[0-9a-fA-F]{64}$", error=error),
            validate.Length(equal=64, error=error),
        ]
        super().__init__(validate=valid, metadata=about(description, EXAMPLE_HASH), **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return super()._deserialize(value, *args, **kwargs).lower()


def entropy_chain(**options: Any) -> Any:
    about_it = "The tip of a new SHA-256 chain. You then owe its values, as `reveal` shows."
    return Hash(about_it, **options)


class Flag(fields.Boolean):
    """A boolean in a body, where 1 and "yes" are mistakes."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class VisibleText(fields.String):
    """One line that other people will read, such as a name: visible, with no control characters."""

    def __init__(self, longest: int, metadata: dict[str, Any], **options: Any) -> None:
        # Not a validator, which would count each accent and each part of an emoji.
        super().__init__(metadata=metadata | {"minLength": 1, "maxLength": longest}, **options)
        self._longest = longest

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        try:
            return clean_name(super()._deserialize(value, *args, **kwargs), self._longest)
        except ValueError as error:
            raise ValidationError(str(error)) from None


class ParsedText(fields.String):
    """Text that `parse` reads. The message of its ValueError goes to the caller."""

    def __init__(self, parse: Callable[[str], Any], description: str, example: str) -> None:
        super().__init__(metadata=about(description, example))
        self._parse = parse

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._parse(super()._deserialize(value, *args, **kwargs))
        except ValueError as error:
            raise ValidationError(str(error)) from None


class TypedCard(fields.String):
    """A card as people type it."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        try:
            return parse_card(super()._deserialize(value, *args, **kwargs))
        except InvalidError as error:
            raise ValidationError(error.detail) from None


def some_id(description: str, **options: Any) -> Any:
    valid = validate.Regexp(r"^[0-9a-f]{20}$", error="Must be an id: 20 of 0-9 and a-f.")
    return fields.String(
        validate=[valid, validate.Length(equal=20)],
        metadata=about(description, EXAMPLE_ID),
        **options,
    )


class QueryTime(fields.DateTime):
    """A time with its zone, or a day in UTC, which `parse` takes for its start or its end."""

    def __init__(self, parse: Callable[[str], Instant] = first_instant, **options: Any) -> None:
        super().__init__(**options)
        self._parse = parse

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Instant:  # type: ignore[override]
        if not isinstance(value, str):
            raise ValidationError("Must be a time such as 2027-01-05T18:00:00Z.")
        try:
            return self._parse(value)
        except ValueError as error:
            raise ValidationError(str(error)) from None


def csv_separator() -> Any:
    return one_of(
        SEPARATORS,
        "Between the cells of CSV. Excel in most of Europe needs `semicolon`.",
        load_default="comma",
    )
