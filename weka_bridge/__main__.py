from weka_bridge.cli import main

raise SystemExit(main())
