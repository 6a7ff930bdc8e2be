import sys

from sketchapp.cli.main import main

sys.exit(main())
