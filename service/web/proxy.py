"""Behind a reverse proxy, takes the client's address, scheme and host from the proxy's headers."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

# Traefik names a websocket's own scheme, while its Origin has the page's.
_PAGE_SCHEMES = {"ws": "http", "wss": "https"}


def behind_proxy(app: WSGIApplication) -> WSGIApplication:
    trusting = ProxyFix(app, x_host=1)

    def with_page_scheme(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if header := environ.get("HTTP_X_FORWARDED_PROTO"):
            schemes = (scheme.strip().lower() for scheme in header.split(","))
            environ["HTTP_X_FORWARDED_PROTO"] = ",".join(_PAGE_SCHEMES.get(scheme, scheme) for scheme in schemes)
        return trusting(environ, start_response)

    return with_page_scheme
