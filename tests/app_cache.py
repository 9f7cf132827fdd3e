"""Every test makes a new application, which would compile each template and route again."""

from cachetools import cached
from flask import Flask
from jinja2 import FileSystemBytecodeCache
from werkzeug.routing import Rule


class _Rule(Rule):
    _compile_builder = cached(
        {}, key=lambda rule, append_unknown: (rule.rule, repr(rule.defaults), append_unknown)
    )(Rule._compile_builder)


def cache_app_parts():
    Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(pattern="bibscout-%s.cache")}
    Flask.url_rule_class = _Rule
