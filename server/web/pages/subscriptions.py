"""Where a mail's Confirm and Unsubscribe links lead. Mail scanners fetch links, so GET only asks.

The token in the address is all the authority, so these forms need no cookie or CSRF token.
"""

from apiflask import APIBlueprint
from flask import render_template, request

from server.services import recipients
from server.web.context import instance

blueprint = APIBlueprint("subscriptions", __name__, enable_openapi=False)


@blueprint.route("/mail/<mail_token>", methods=["GET", "POST"])
def confirm(mail_token: str) -> str:
    if request.method == "POST":
        recipients.confirm(instance(), mail_token)
    target = recipients.subscription(instance(), mail_token)
    return render_template("subscription.html", target=target, is_leaving=False)


@blueprint.route("/mail/<mail_token>/unsubscribe", methods=["GET", "POST"])
def unsubscribe(mail_token: str) -> str:
    if request.method == "POST":
        recipients.unsubscribe(instance(), mail_token)
    target = recipients.subscription(instance(), mail_token)
    return render_template("subscription.html", target=target, is_leaving=True)
