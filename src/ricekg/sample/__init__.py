"""A small made-up site in ricedata.cn's layout, for the demo and the tests."""
