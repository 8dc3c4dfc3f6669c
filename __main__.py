"""`python -m housewright`."""

from .cli.main import main

raise SystemExit(main())
