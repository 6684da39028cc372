from tests.hosting.conftest import cluster, new_site, site

__all__ = ["cluster", "new_site", "site"]
