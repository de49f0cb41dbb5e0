"""What the models and the instruments share. Nothing here is meant for a notebook."""

import time

IMPORTED_AT = time.time()
