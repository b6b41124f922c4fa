AC_INIT([PostgreSQL], [18.0])
