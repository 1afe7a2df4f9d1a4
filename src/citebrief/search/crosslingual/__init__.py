"""Finding text in one language with a query in another."""
