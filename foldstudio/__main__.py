from foldstudio.cli.main import main

raise SystemExit(main())
