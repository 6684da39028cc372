"""Serves a rival on the port given, with the server that Broadside uses."""

import sys

import uvicorn
from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

if __name__ == "__main__":
    pages = WSGIMiddleware(get_wsgi_application(), workers=4)
    uvicorn.run(pages, port=int(sys.argv[1]), log_level="warning")
