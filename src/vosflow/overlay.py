"""Masks drawn on frames."""

import cv2
import numpy as np

from vosflow.arrays import Frame, Mask

Colour = tuple[int, int, int]

PINK: Colour = (255, 40, 140)
GREEN: Colour = (30, 220, 90)
BLUE: Colour = (40, 90, 255)
ORANGE: Colour = (255, 140, 0)
WHITE: Colour = (255, 255, 255)


def tint(frame: Frame, mask: Mask, colour: Colour) -> Frame:
    blend = np.hstack([np.eye(3), np.transpose([colour])]) / 2
    return np.asarray(cv2.copyTo(cv2.transform(frame, blend), mask.view(np.uint8), frame.copy()))


def outline(frame: Frame, mask: Mask, colour: Colour) -> Frame:
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    drawn = frame.copy()
    cv2.drawContours(drawn, contours, -1, colour, lineType=cv2.LINE_AA)
    return drawn
