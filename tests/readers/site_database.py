"""Write access to a test database that stands for a site's own."""

from sqlalchemy import create_engine, make_url
from sqlalchemy.pool import NullPool

from microclust.database_drivers import DRIVERS


def create_site_engine(url):
    url = make_url(url)
    return create_engine(url.set(drivername=DRIVERS[url.drivername]), poolclass=NullPool)
