"""HTML to blocks, for web pages and for what is written in HTML: Markdown, e-books and mail."""
