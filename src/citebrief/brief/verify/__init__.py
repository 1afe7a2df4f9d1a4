"""One verifier for every writer: a sentence is shown only if its sources bear it out."""
