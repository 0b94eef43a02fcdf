def marked(text):
    """The text without its brackets, and the span that they held."""
    return text.replace("[", "").replace("]", ""), (text.index("["), text.index("]") - 1)
