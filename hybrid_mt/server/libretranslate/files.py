"""A file is translated while its client waits, and is then fetched from a secret address."""

import asyncio
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hybrid_mt.server.fields import fields_of
from hybrid_mt.server.files.jobs import Jobs
from hybrid_mt.server.libretranslate.texts import languages_of
from hybrid_mt.server.service import Service
from hybrid_mt.server.translating import Wishes
from hybrid_mt.server.uploads import download


class FileRoutes:
    def __init__(self, service: Service) -> None:
        self._jobs = Jobs(service)

    async def translate(self, request: Request) -> Response:
        fields = fields_of(request)
        upload, wishes = fields.upload("file"), Wishes(*languages_of(fields))
        job, ended = await run_in_threadpool(self._jobs.add, upload, wishes)
        # Only a job that runs to its end gives its place in the queue back.
        await asyncio.shield(asyncio.wrap_future(ended))
        job.require_success()
        url = f"{request.base_url}download_file/{job.secret}/{quote(job.name, safe='')}"
        return JSONResponse({"translatedFileUrl": url})

    def download(self, request: Request) -> Response:
        job = self._jobs.find(request.path_params["secret"])
        return download(job.name, self._jobs.fetch(job))
