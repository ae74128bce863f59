"""What a model answers when it is asked to read a message."""


def term(quote, value, kind="set", issue="price", unit=None):
    return {"quote": quote, "issue": issue, "kind": kind, "value": value, "unit": unit}


def labelled(action, because, *terms, others=()):
    return {"because": because, "action": action, "terms": terms, "other_numbers": others}
