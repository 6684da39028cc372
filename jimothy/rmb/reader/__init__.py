"""Reading and judging the posts of an RMB. Like the rules, it loads no Django."""
