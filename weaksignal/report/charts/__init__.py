"""Where the marks of a chart go. The macros in `page/charts.html` draw them.

Places are percentages of the drawing, so that a chart fills any width while its text keeps its
size. Colours are left to the stylesheet, which knows about dark screens and forced colours.
"""
