"""HTML and SVG renderers, and the text formatting that they share with the terminal."""
