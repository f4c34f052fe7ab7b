"""The model's dimensions."""

SIDE = 224  # of the square picture that it takes, in pixels
PATCH = 16  # the side of each square of that picture that becomes one token, in pixels
WIDTH = 768  # the length of an embedding, and of each token's vector
TEXT_LENGTH = 64  # the tokens of a text, which is cut or padded to this
