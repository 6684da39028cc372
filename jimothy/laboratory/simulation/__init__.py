"""Playing wars out under trial house rules. It loads no Django."""
