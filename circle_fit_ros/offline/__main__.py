import sys

from circle_fit_ros.offline.command import main

sys.exit(main())
