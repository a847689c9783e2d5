"""From text to typed mentions and relations."""
