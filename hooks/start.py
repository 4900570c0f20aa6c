"""Runs realitycheck from the plugin's own source, under any Python 3.11 or later started with -I -S."""

import os
import sys

sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from realitycheck.plugin.bundled import main

raise SystemExit(main(sys.argv[1:]))
