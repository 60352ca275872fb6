"""The syntax of template languages, which is hidden from the parsers and stays as it is."""

import re


def _between(opening: str, closing: str, stops: str) -> str:
    """The search ends at the next opening, so an unclosed one costs little."""
    return rf"{opening}(?:(?!{opening}|{closing}|{stops}).)*+{closing}"


def pattern(stops: str) -> re.Pattern[str]:
    """No template tag reaches across one of the stops."""
    kept_whole = (
        _between(rf"\{{%-?\s*{name}\b", rf"\{{%-?\s*end{name}\s*-?%\}}", "(?!)")
        for name in ("comment", "highlight")
    )
    alternatives = (
        *kept_whole,
        _between(r"\{\{<\s*highlight\b", r"\{\{<\s*/highlight\s*>\}\}", "(?!)"),
        _between(r"\{\{\{?+", r"\}\}\}?", stops),
        _between(r"\{%", r"%\}", stops),
        _between(r"\{#\s", r"#\}", stops),
        _between(r"\$\{", r"\}", rf"{stops}|\n"),
        _between("<%", "%>", stops),
        _between(r"<\?(?:php|=)", r"\?>", "(?!)"),
    )
    return re.compile(f"(?=[{{<$])(?:{'|'.join(alternatives)})", re.S)


# A page that shows an opening in one piece of code and a closing in another has no template.
IN_HTML = pattern(r"</(?:script|style|code|pre|tt|kbd|samp|span|p)>|-->")

_STATEMENT = re.compile(
    r"\{[%#]|<%(?![=-])|<\?php(?!\s+echo\b)"
    r"|\{\{[-~]?\s*(?:[#/^!%]|<\s*/|(?:if|else|end|range|with|define|block)\b)"
)


def is_statement(template: str) -> bool:
    """Whether it steers the text, as a condition does. Any other stands for a word."""
    return bool(_STATEMENT.match(template))


def hidden(text: str, templates: re.Pattern[str]) -> str:
    """As long as the text, with letters in place of each template tag."""
    return templates.sub(lambda found: "x" * len(found[0]), text)
