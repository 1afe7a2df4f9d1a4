"""What mail has in common, whichever program saved it."""
