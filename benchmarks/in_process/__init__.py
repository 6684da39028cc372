"""What is measured inside the process of a site, and not through its server.

Run each as `python -m benchmarks.in_process.NAME`, in the environment of the site. It prints JSON.
"""

import django
from django.conf import settings

django.setup()
settings.ALLOWED_HOSTS.append("testserver")
settings.SECONDS_SITE_SETTINGS_ARE_KEPT = 3600  # so that a count of queries does not vary
