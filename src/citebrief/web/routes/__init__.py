"""The HTTP API."""

from fastapi import APIRouter

from citebrief.web.routes import across, asking, collection, finding, reading
from citebrief.web.schemas import Problem

api = APIRouter(prefix="/api", responses={"4XX": {"model": Problem, "description": "Refused"}})
for module in (asking, across, finding, reading, collection):
    api.include_router(module.router)
