from realitycheck.cli import main

raise SystemExit(main())
