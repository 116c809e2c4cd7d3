"""The local web application, on the same jobs and page parts as the commands and the briefing."""
