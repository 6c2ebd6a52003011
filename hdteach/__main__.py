from hdcourse.cli import main

raise SystemExit(main())
