"""What the book's live examples call: scores, drawings, and the hunt for a smallest defeat.

All of it runs in the reader's browser, so it uses only the standard library, the `plain` modules
and the exact solvers. Each model has a `simulate`, and those with an exact optimum a `solve`.
`challenge` plays the same `Game` as `solve` does, on a grid of the user's choice.
"""
