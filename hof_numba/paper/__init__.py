from ._recipe import encode
