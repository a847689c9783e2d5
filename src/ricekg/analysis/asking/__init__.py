"""Plain questions, read without a language model into one command each."""
