"""Finding a workbench's controls, as a person would, without a browser."""

import html
import re

import ipywidgets


def controls(widget, kind=ipywidgets.Widget):
    """In the order in which they stand on the page."""
    inner = [each for child in getattr(widget, "children", ()) for each in controls(child, kind)]
    return [widget, *inner] if isinstance(widget, kind) else inner


def named(bench, label, place=0):
    return [c for c in controls(bench) if getattr(c, "description", "").startswith(label)][place]


def press(bench, label, place=0):
    """`Button.click` would only log an error, and would press a button that is greyed out."""
    button = named(bench, label, place)
    assert not button.disabled
    for callback in button._click_handlers.callbacks:
        callback(button)


def said(bench):
    markup = "\n".join(each.value for each in controls(bench, ipywidgets.HTML))
    markup = re.sub("<style>.*?</style>", "", markup.replace("<br>", "\n"), flags=re.S)
    return html.unescape(re.sub("<[^>]*>", "", markup))


def counts_in(text):
    """Each place's true positives, positives, false positives and negatives."""
    pattern = r"finds ([\d,]+) of the ([\d,]+) rows .*? flags ([\d,]+) of the other ([\d,]+)"
    return [tuple(int(n.replace(",", "")) for n in found) for found in re.findall(pattern, text)]


def recount(flagged, is_positive):
    cells = flagged & is_positive, is_positive, flagged & ~is_positive, ~is_positive
    return tuple(int(rows.sum()) for rows in cells)
