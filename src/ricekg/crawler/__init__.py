"""Scrapy spiders for ricedata.cn, its page parsers, and the page archive."""
