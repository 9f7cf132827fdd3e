"""A plan as a file to take along: a calendar, or one page that needs no network."""

from anyascii import anyascii
from flask import Response
from jinja2 import Environment, PackageLoader

from feeds.calendar import write_calendar
from recommender.conference.plan import Plan
from recommender.conference.venues import slot_text
from recommender.errors import BibscoutError
from server.web.abstracts import abstract_html
from server.web.context import instance

MEDIA_TYPES = {"ics": "text/calendar", "html": "text/html"}

_templates = Environment(
    loader=PackageLoader("server.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters.update(abstract_html=abstract_html, slot_text=slot_text)


def write_page(plan: Plan) -> bytes:
    return _templates.get_template("plan_file.html").render(plan=plan).encode()


def plan_download(plan: Plan, format_: str) -> Response:

    if format_ not in MEDIA_TYPES:
        raise BibscoutError("There is no such format", f"choose {' or '.join(MEDIA_TYPES)}")
    if plan.needs_city:
        raise BibscoutError(f"{plan.title} meets in several cities", "choose yours for the plan")
    plan = plan.without_dismissed()
    data = write_calendar(plan, instance().now()) if format_ == "ics" else write_page(plan)
    response = Response(data, mimetype=MEDIA_TYPES[format_])
    name = f"bibscout-{anyascii(plan.conference.slug)}-plan.{format_}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
