"""The workbench's addresses. Each reads a request, calls public functions and fills a template."""
