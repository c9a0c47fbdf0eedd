import pytest
from rosbags.typesys import get_types_from_msg

from benchmarks.bag_drives import Lidar, record, straight
from circle_fit_ros import Config
from circle_fit_ros.messages import Publications, definitions
from circle_fit_ros.offline import cdr
from circle_fit_ros.offline.typestore import TYPES, constructor
from circle_fit_ros.pipeline import Pipeline
from circle_fit_ros.simulation import SENSORS, Scene, things

AVENUE = sum((things.post(0.7 * n, 1.5 * (-1) ** n, 0.1) for n in range(12)), Scene())


@pytest.mark.parametrize(("frame", "track"), [("a", False), ("odom", True), ("laseré", True)])
def test_the_bytes_are_those_of_rosbags(frame, track):
    for name, text in definitions().items():
        TYPES.register(get_types_from_msg(text, name))
    theirs, tracks, kinds, counts = {}, cdr.TrackArrays(), set(), set()

    def publish(topic, message):
        theirs[topic] = bytes(TYPES.serialize_cdr(message, message.__msgtype__))
        if topic == "circles/markers":
            assert cdr.marker_array(message) == theirs[topic]
            kinds.update(marker.ns for marker in message.markers)

    config = Config(track=track, max_tracks=5)
    pipeline, publications = Pipeline(config), Publications(constructor, publish, bool)
    path = [(0, 0, 0)] * 10 + straight((0, 0, 0), (6, 0, 0), 50)
    lap = list(record(AVENUE, [Lidar(SENSORS["ld19"], frame=frame)], path, odometry=False))[1:]
    for index, (_, _, scan) in enumerate(lap + lap[:10]):
        for result in pipeline.push(scan, index / 10):
            publications.add(result, config)
            publications.draw()
            if track:
                assert tracks.after(result) == theirs["circles/tracked"]
                counts.add(result.tracked.count)
    assert "labels" in kinds and (not track or ("uncertainty" in kinds and max(counts) > 2))
