"""Redacting published text and pictures, and the copies that the site has made of them."""
