"""Plain questions in Chinese or English."""
