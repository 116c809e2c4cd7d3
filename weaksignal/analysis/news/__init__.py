"""What the documents since the last digest have brought."""
