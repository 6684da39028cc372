"""Fills a site for the benchmark, with every feature in use.

What is played goes through the services. Long histories are copies of it, written directly.
"""

import django

django.setup()
