"""Tell a web address from a path. Workers need this, and start sooner without the settings."""


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))
