"""The wiki's pages and folders, at their own paths."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from interfaces.web.addresses import page_url
from interfaces.web.markup.wiki import page_html
from interfaces.web.visits import Visit
from wiki_repo.browsing import list_folder, read_page
from wiki_repo.pages.paths import INDEX

PER_PAGE = 300


def page(visit: Visit) -> Response:
    return show(visit, f"{visit.request.path_params['path']}.md")


def show(visit: Visit, path: str) -> Response:
    current = visit.site.clerk.await_pages()
    if (text := read_page(visit.home.wiki, path)) is None:
        raise HTTPException(404, "The first night has yet to write the wiki." if path == INDEX else _NO_PAGE)
    folders = [name for name in list_folder(visit.home.wiki, "") or [] if name != INDEX] if path == INDEX else []
    return visit.page("wiki", path=path, text=page_html(text), current=current, folders=folders[:PER_PAGE])


def folder(visit: Visit) -> Response:
    given, number = visit.request.path_params["path"], visit.number("page") or 1
    path = given.removesuffix("/")
    if not path or (names := list_folder(visit.home.wiki, path)) is None:
        raise HTTPException(404, _NO_PAGE)
    if given == path:
        return visit.go(page_url(f"{path}/"))
    shown = names[(number - 1) * PER_PAGE :][:PER_PAGE]
    return visit.page("folder", path=path, names=shown, page=number, more=len(names) > number * PER_PAGE)


_NO_PAGE = "There is no page at this address. Its subject may have been renamed or merged: try a search."
