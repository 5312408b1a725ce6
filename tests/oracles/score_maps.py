"""Seeded masks and score maps, the packed lists of the Ascend operators, and Clipper's offset."""

import cv2
import numpy as np
import pyclipper
import shapely


def text_map(seed, width=960, height=736, tilt=3.0, pitch=22):
    """What a detector makes of a dense page: rows of soft, ragged bars, some weak, some with holes, and specks."""
    rng = np.random.default_rng(seed)
    bars = np.zeros((height, width), np.uint8)
    for y in range(int(rng.integers(pitch)), height, pitch):
        x = rng.uniform(-20, 20)
        while x < width:
            length, angle = rng.uniform(4, 130), rng.uniform(-tilt, tilt) * (rng.random() < 0.6)
            corners = cv2.boxPoints(((x + length / 2, y), (length, rng.uniform(2, 11)), angle))
            cv2.fillPoly(bars, [np.round(corners * 16).astype(np.int32)], int(rng.choice([255, 255, 140])), shift=4)
            x += length + rng.uniform(6, 30)
    for x, y in rng.integers(0, (width, height), (width * height // 20000, 2)):
        cv2.circle(bars, (int(x), int(y)), int(rng.integers(1, 4)), int(rng.choice([0, 255])), -1)
    noise = cv2.GaussianBlur(rng.normal(0, 0.35, bars.shape).astype(np.float32), (0, 0), 2)
    return np.clip(cv2.GaussianBlur(bars.astype(np.float32) / 255, (0, 0), 0.8) + noise, 0, 1)


def blobs(seed, size=200, smoothness=4.0):
    """A mask of concave blobs with holes."""
    noise = np.random.default_rng(seed).normal(size=(size, size))
    smooth = cv2.GaussianBlur(noise, (0, 0), smoothness)
    return (smooth > 0.5 * smooth.std()).astype(np.uint8)


def pack_polygons(polygons):
    sizes = np.array([np.size(polygon) for polygon in polygons], np.int32)
    data = np.concatenate([np.ravel(polygon) for polygon in polygons]).astype(np.int32)
    return {"polys_data": data, "polys_offset": (np.cumsum(sizes) - sizes).astype(np.int32), "polys_size": sizes}


def unpack_polygons(outputs, stem="polys"):
    data, offsets, sizes = (outputs[f"{stem}_{part}"] for part in ("data", "offset", "size"))
    return [data[at : at + size].reshape(-1, 2) for at, size in zip(offsets, sizes, strict=True)]


def pack_images(images):
    sizes = np.array([image.size for image in images])
    return {
        "imgs_data": np.concatenate([image.ravel() for image in images]),
        "imgs_offset": (np.cumsum(sizes) - sizes).astype(np.int32),
        "imgs_size": np.array([image.shape for image in images], np.int32),
    }


def unpack_images(outputs):
    places = zip(outputs["imgs_offset"], outputs["imgs_size"], strict=True)
    return [outputs["imgs_data"][at : at + shape.prod()].reshape(shape) for at, shape in places]


def growth(polygon, expand):
    return cv2.contourArea(polygon) * expand / shapely.LinearRing(polygon).length


def clipper_outline(polygon, distance):
    """Without holes, among them those that Clipper joins to the outline at one point."""
    offsetter = pyclipper.PyclipperOffset()
    offsetter.AddPath(polygon.tolist(), pyclipper.JT_ROUND, pyclipper.ET_CLOSEDPOLYGON)
    outline = shapely.Polygon(max(offsetter.Execute(distance), key=pyclipper.Area))
    return max(shapely.get_parts(shapely.make_valid(outline)), key=shapely.area).exterior
