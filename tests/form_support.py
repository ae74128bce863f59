"""Reading the web app's forms as a browser would."""

from html.parser import HTMLParser

JOB = {"salary": "120k", "bonus": "$10,000", "equity": "80 000", "other_salary": "125.000,00"}
SUPPLIER = {"price": "50", "units": "1,000", "other_price": "48", "other_fee": "2k", "cash": "0"}


class Page(HTMLParser):
    """What the page's fields hold, and the error beside each."""

    def __init__(self, response):
        super().__init__()
        self.values, self.errors, self._select, self._into = {}, {}, None, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        at = dict(attributes)
        if tag == "input" and (at["type"] not in ("radio", "checkbox") or "checked" in at):
            self.values[at["name"]] = at.get("value", "")
        elif tag == "select":
            self._select = at["name"]
        elif tag == "option" and "selected" in at:
            self.values[self._select] = at["value"]
        elif tag == "textarea":
            self._into = self.values, at["name"]
        elif at.get("class") == "wrong":
            self._into = self.errors, at["id"].removesuffix("-error")

    def handle_data(self, data):
        if self._into:
            self._into[0][self._into[1]] = data

    def handle_endtag(self, tag):
        self._into = None


def gain(saved, *values):
    space = saved.deal.space
    return float(saved.deal.my_gains(space.encode(dict(zip(space.names, values, strict=True)))))
