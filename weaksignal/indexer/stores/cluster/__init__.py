"""The Elasticsearch and OpenSearch store."""
