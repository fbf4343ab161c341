"""Signing in with a token. The cookie holds the token itself, so revoking that signs its holder out at once."""

from starlette.responses import Response

from interfaces.web.addresses import inside
from interfaces.web.visitors import TOKEN_COOKIE
from interfaces.web.visits import Visit


def sign_in(visit: Visit) -> Response:
    if visit.request.method != "POST":
        return visit.page("sign_in", next=inside(visit.asked("next")))
    token = visit.form.get("token", "").strip()
    if visit.site.door.person_with(token) is None:
        return visit.page("sign_in", 401, next=visit.here, refused=True)
    response = visit.go(visit.here)
    visit.set_cookie(response, TOKEN_COOKIE, token)
    return response


def sign_out(visit: Visit) -> Response:
    response = visit.go("/")
    response.delete_cookie(TOKEN_COOKIE)
    return response
