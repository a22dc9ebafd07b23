from speakerid_gui.main import main

raise SystemExit(main())
