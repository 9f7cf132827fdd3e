"""Absolute links to the service's pages, for feeds, commands and the API. No request is needed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Links:
    base_url: str  # with no slash at the end

    def owner(self, token: str) -> str:
        return f"{self.base_url}/open/{token}"

    def feed(self, feed_token: str, format_: str) -> str:
        return f"{self.base_url}/feeds/{feed_token}/{format_}.xml"

    def shared(self, share_token: str) -> str:
        return f"{self.base_url}/shared/{share_token}"

    def shared_feed(self, share_token: str, format_: str) -> str:
        return f"{self.shared(share_token)}/{format_}.xml"

    def calendar(self, feed_token: str) -> str:
        return f"{self.base_url}/feeds/{feed_token}/plan.ics"

    def paper_list(self, library_id: str, list_id: str) -> str:
        return f"{self.base_url}/libraries/{library_id}/lists/{list_id}"

    def published(self, library_id: str) -> str:
        return f"{self.base_url}/libraries/{library_id}/published"

    def paper(self, paper_id: str, library_id: str = "") -> str:
        """The public page. With a library's id, that library's owner can mark the paper there."""
        query = f"?library={library_id}" if library_id else ""
        return f"{self.base_url}/papers/{paper_id}{query}"

    def mark(self, paper_id: str, library_id: str, state: str) -> str:
        """The paper with a button for this mark in focus. Opening it changes nothing."""
        return f"{self.paper(paper_id, library_id)}&mark={state}#mark"

    def subscription(self, mail_token: str) -> str:
        return f"{self.base_url}/mail/{mail_token}"

    def unsubscribe(self, mail_token: str) -> str:
        return f"{self.subscription(mail_token)}/unsubscribe"

    def sources(self, library_id: str) -> str:
        return f"{self.base_url}/sources?library={library_id}"
