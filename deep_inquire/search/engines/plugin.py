"""An engine from another package: a function from a `Search` to a list of results."""

from pydantic import BaseModel, TypeAdapter

from deep_inquire.net.formats.fields import day, text
from deep_inquire.search.engine import Engine, EngineError, Search
from deep_inquire.settings.plugins import Plugin, PluginError
from deep_inquire.types.evidence import Hit

_MOST_RESULTS = 100


class Result(BaseModel):
    url: str
    title: str | None = None
    snippet: str | None = None
    date: object = None
    readable: bool = True  # False if the snippet is all that there is to read


def plugin_engine(plugin: Plugin) -> type[Engine]:
    """It is asked beside the web engine, or in its place if the function has `whole_web` set."""
    try:
        function, broken = plugin.load(), ""
    except PluginError as error:
        function, broken = None, str(error)
    results = TypeAdapter(list[Result])

    class PluginEngine(Engine):
        label = plugin.label
        whole_web = bool(getattr(function, "whole_web", False))
        always_asked = True
        per_second = 10
        burst = 20
        per_day = 20_000

        def search(self, search: Search) -> list[Hit]:
            if broken:
                raise EngineError(broken)
            try:
                with plugin.running():
                    found = results.validate_python(function(search))
            except PluginError as error:
                raise EngineError(str(error)) from None
            return [_hit(result) for result in found[:_MOST_RESULTS]]

    return PluginEngine


def _hit(result: Result) -> Hit:
    return Hit(
        url=text(result.url),
        title=text(result.title),
        snippet=text(result.snippet),
        published=day(str(result.date)),
        readable=result.readable,
    )
