"""From a question to the sentences that answer it: scope, retrieval, ranking, refusal and selection."""
