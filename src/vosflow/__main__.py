"""`python -m vosflow`."""

from vosflow.cli import main

raise SystemExit(main())
