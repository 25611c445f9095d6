"""An entity as a page that a person can read."""

from html import escape

from fastapi.responses import HTMLResponse

Cells = dict[str, str | None]


def entity_page(title: str, rows: list[Cells], framers: str) -> HTMLResponse:
    """A column for each of the `rows`. Only the pages of `framers` may show it inside them."""
    lines = [
        f"<tr><th align=left scope=row>{escape(name)}</th>"
        + "".join(f"<td>{escape(row[name] or '')}</td>" for row in rows)
        + "</tr>"
        for name in (rows[0] if rows else ())
        if any(row[name] for row in rows)
    ]
    body = f"<table cellpadding=4>{''.join(lines)}</table>" if rows else "<p>Its rows were removed."
    page = (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{escape(title)}</title>"
        f"<h3>{escape(title)}</h3>{body}</html>"
    )
    policy = f"default-src 'none'; base-uri 'none'; frame-ancestors {framers}"
    return HTMLResponse(page, headers={"Content-Security-Policy": policy})
