"""Class numbers. Every artifact uses COCO's own category ids, as DETR does."""

COCO_IDS = tuple(sorted(set(range(1, 91)) - {12, 26, 29, 30, 45, 66, 68, 69, 71, 83}))
"""The 80 that are in use, in order."""

PASCAL_AS_COCO = (0, 5, 2, 16, 9, 44, 6, 3, 17, 62, 21, 67, 18, 19, 4, 1, 64, 20, 63, 7, 72)
"""The id of each of PASCAL VOC's classes: background, aeroplane, bicycle, …, tvmonitor."""

FIXTURES = (10, 11, 13, 14, 15, 62, 63, 64, 65, 67, 70, 72, 78, 79, 81, 82, 85)
"""Street furniture, furniture and appliances. When one seems to move, it is mostly parallax."""
