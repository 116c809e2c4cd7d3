"""Read what a request holds into typed values."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from weaksignal.errors import SettingsError

# A page of quotations that can be read in one go.
PAGE_SIZE = 25


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


Lines = Annotated[list[str], BeforeValidator(lines_of)]


class Form(BaseModel):
    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(fields.items()))
        except ValidationError as error:
            fault = error.errors()[0]
            raise SettingsError(f'The field "{fault["loc"][0]}": {fault["msg"]}.') from error


class Paging(Form):
    page: Annotated[int, Field(ge=1, le=1_000_000)] = 1

    @property
    def offset(self) -> int:
        return (self.page - 1) * PAGE_SIZE
