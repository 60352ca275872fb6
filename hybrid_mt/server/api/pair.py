"""The two languages that each of our routes is told."""

from pydantic import BaseModel, Field

from hybrid_mt.server.engine import Engine
from hybrid_mt.server.service import Service


class OfPair(BaseModel):
    source_language: str = Field(examples=["en"])
    target_language: str = Field(examples=["fr"])

    def engine_in(self, service: Service) -> Engine:
        return service.engines.require(self.source_language, self.target_language)
