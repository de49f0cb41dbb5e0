from hypothesis import settings

# Compiling a kernel can fall inside the first example, so there is no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
