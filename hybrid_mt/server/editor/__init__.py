from fastapi import FastAPI

from hybrid_mt.server.service import Service


def add_routes(app: FastAPI, service: Service) -> None:
    pass
