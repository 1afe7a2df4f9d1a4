"""Questions that span documents, such as what changed between two versions."""
