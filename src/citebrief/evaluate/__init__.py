"""The experiments of the two papers, on public sets or the user's own data."""
