cimport cython

from circle_fit_ros.geometry.pose cimport Pose
from circle_fit_ros.localisation.posts cimport Posts
from circle_fit_ros.localisation.view cimport Spot, View

@cython.locals(spot=Spot)
cpdef list matched_circles(View view, Posts posts, Pose body)
