"""Reading and judging the posts of a regional message board. Like the rules, it loads no Django."""
