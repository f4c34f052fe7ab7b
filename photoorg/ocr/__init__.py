"""Reading the text in a picture, with the two PP-OCRv6 models that the rapidocr package installs."""
