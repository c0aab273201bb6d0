"""The Kalman gate, which keeps the chosen instance from jumping (Section III-E-3).

The filter is SORT's (Bewley et al.). Its state is a box's centre, area and aspect ratio, and the
velocities of the first three.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Boxes
from vosflow.geometry import box_iou
from vosflow.settings.choo import KalmanSettings

AREA, AREA_VELOCITY = 2, 6


class KalmanGate:
    """Call `admits` and then `update`, once for each frame."""

    def __init__(self, settings: KalmanSettings, scale: float) -> None:
        """The noises are stated for 854×480, so boxes are divided by `scale` on the way in."""
        self.settings, self.scale = settings, scale
        self._filter: cv2.KalmanFilter | None = None
        self._misses = 0

    def admits(self, boxes: Boxes) -> NDArray[np.bool_]:
        """Which of (n, 4) boxes lie where the track is expected. With no track, all do."""
        if self._filter is None or not self.settings.enabled:
            return np.ones(len(boxes), np.bool_)
        state = self._filter.statePost
        if state[AREA, 0] + state[AREA_VELOCITY, 0] <= 0:
            state[AREA_VELOCITY] = 0
            self._filter.statePost = state
        expected = _to_box(self._filter.predict()[:4, 0].astype(np.float64))
        return box_iou(expected, boxes / self.scale) >= self.settings.min_iou

    def update(self, chosen: Boxes | None) -> None:
        self._misses = 0 if chosen is not None else self._misses + 1
        if chosen is None:
            if self._misses >= self.settings.patience:
                self._filter = None
        elif self._filter is None or not self.settings.enabled:
            self._filter = self._start(_to_measurement(chosen / self.scale))
        else:
            self._filter.correct(_to_measurement(chosen / self.scale))

    def _start(self, measurement: NDArray[np.float64]) -> cv2.KalmanFilter:
        track = cv2.KalmanFilter(7, 4, type=cv2.CV_64F)
        track.transitionMatrix = np.eye(7) + np.eye(7, k=4)
        track.measurementMatrix = np.eye(4, 7)
        track.measurementNoiseCov = np.diag(self.settings.measurement_noise)
        track.processNoiseCov = np.diag(self.settings.process_noise)
        track.errorCovPost = np.diag(self.settings.initial_error)
        track.statePost = np.vstack([measurement, np.zeros((3, 1))])
        return track


def _to_measurement(box: Boxes) -> NDArray[np.float64]:
    width, height = box[2:] - box[:2]
    return np.array([*(box[:2] + box[2:]) / 2, width * height, width / height], np.float64)[:, None]


def _to_box(measurement: NDArray[np.float64]) -> Boxes:
    centre, (area, aspect) = measurement[:2], measurement[2:]
    half = np.sqrt([area * aspect, area / aspect]) / 2
    return np.concatenate([centre - half, centre + half]).astype(np.float32)
