"""Work across comments and articles: topics, index, recommendations and the store."""
