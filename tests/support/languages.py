"""Sample texts for the tests of language identification."""

GERMAN = "Sie kaufen ein großes Haus.", "Sie erwerben ein großes Haus."
FRENCH = "Les castors ont disparu parce que les chasseurs recherchaient leur fourrure. "
ENGLISH = "Beavers vanished from most of Europe because hunters prized their fur. "
