"""Writes HEIC and AVIF files with libheif, and JPEG 2000 files with OpenJPEG's opj_compress."""

import ctypes
import struct
import subprocess
import tempfile
from pathlib import Path

from image_files import split_rows

HEIC, AVIF = 1, 4  # libheif's numbers for their compressions
GREY, SRGB, SYCC, CMYK, CIELAB = 17, 16, 18, 12, 14  # JP2's numbers for colour spaces


def box(kind, *contents):
    data = b"".join(contents)
    return struct.pack(">I", 8 + len(data)) + kind + data


class HeifResult(ctypes.Structure):
    _fields_ = (("code", ctypes.c_int), ("subcode", ctypes.c_int), ("message", ctypes.c_char_p))


class HeifOptions(ctypes.Structure):
    _fields_ = (
        ("version_and_switches", ctypes.c_uint8 * 4),
        ("colour_profile", ctypes.c_void_p),
        ("omits_colour_profile", ctypes.c_uint8),
        ("orientation", ctypes.c_int),
    )


def heif(compression, *pictures, bits=8, orientation=1, primary=0, premultiplied=False, exif=b"", thumbnail=False):
    """Each picture is (width, height, 8-bit samples), of grey, RGB or RGBA. It is stored at the best quality."""
    library = ctypes.CDLL("libheif.so.1")

    def call(name, *arguments, gives=HeifResult):
        function = getattr(library, f"heif_{name}")
        function.restype = gives
        result = function(*arguments)
        assert gives is not HeifResult or result.code == 0, result.message
        return result

    def made_by(name, *arguments):
        result = ctypes.c_void_p()
        call(name, *arguments, ctypes.byref(result))
        return result

    def image_of(width, height, samples):
        channels = len(samples) // (width * height)
        image = made_by("image_create", width, height, *((2, 0) if channels == 1 else (1, 3)))  # grey, or planes of RGB
        for index in range(channels):
            plane, stride = 0 if channels == 1 else 3 + index, ctypes.c_int()
            call("image_add_plane", image, plane, width, height, bits)
            start = call("image_get_plane", image, plane, ctypes.byref(stride), gives=ctypes.c_void_p)
            for y, row in enumerate(split_rows(samples[index::channels], height)):
                data = row if bits == 8 else struct.pack(f"={width}H", *(v * (2**bits - 1) // 255 for v in row))
                ctypes.memmove(start + y * stride.value, data, len(data))
        call("image_set_premultiplied_alpha", image, premultiplied, gives=None)
        return image

    context = ctypes.c_void_p(call("context_alloc", gives=ctypes.c_void_p))
    encoder = made_by("context_get_encoder_for_format", context, compression)
    call("encoder_set_lossy_quality", encoder, 100)
    call("encoder_set_parameter", encoder, *((b"speed", b"8") if compression == AVIF else (b"preset", b"ultrafast")))
    options = call("encoding_options_alloc", gives=ctypes.POINTER(HeifOptions))
    options.contents.orientation = orientation
    for index, picture in enumerate(pictures):
        image = image_of(*picture)
        handle = made_by("context_encode_image", context, image, encoder, options)
        if index == primary:
            call("context_set_primary_image", context, handle)
        if exif:
            call("context_add_exif_metadata", context, handle, exif, len(exif))
        if thumbnail:
            made_by("context_encode_thumbnail", context, image, handle, encoder, options, 64)
    with tempfile.NamedTemporaryFile() as file:
        call("context_write_to_file", context, file.name.encode())
        return Path(file.name).read_bytes()


def with_second_targets(data):
    """As iPhones write since iOS 18: each reference but those to tiles also names an item that is no plain picture."""

    def children(contents):
        while contents:
            size, kind = struct.unpack_from(">I4s", contents)
            yield kind, contents[8:size]
            contents = contents[size:]

    def widened(contents):
        entries = children(contents[4:])
        return contents[:4] + b"".join(
            box(k, e if k == b"dimg" else e[:2] + b"\0\2" + e[4:] + b"\1\0") for k, e in entries
        )

    index = dict(children(data))[b"meta"]
    parts = (box(kind, widened(part) if kind == b"iref" else part) for kind, part in children(index[4:]))
    return data.replace(b"meta", b"free", 1) + box(b"meta", index[:4], *parts)  # the pixels keep their places


def codestream(width, height, *planes, bits=8, signed=False, steps=None, options=()):
    """Lossless. Each plane is a list of samples; `steps` is how they are subsampled, such as "1x1:2x2:2x2"."""
    code = "B" if bits <= 8 else "H"
    data = b"".join(struct.pack(f">{len(plane)}{code.lower() if signed else code}", *plane) for plane in planes)
    form = f"{width},{height},{len(planes)},{bits},{'s' if signed else 'u'}" + (f"@{steps}" if steps else "")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.raw").write_bytes(data)
        command = ["opj_compress", "-i", "in.raw", "-o", "out.j2k", "-F", form, "-n", "2", "-mct", "0", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return Path(folder, "out.j2k").read_bytes()


def jp2(stream, space=GREY, *header_boxes):
    width, height = struct.unpack_from(">II", stream, 8)
    header = box(b"ihdr", struct.pack(">II", height, width), stream[40:43], b"\7\0\0")
    colours = box(b"colr", b"\1\0\0", struct.pack(">I", space))
    start = box(b"jP  ", b"\r\n\x87\n") + box(b"ftyp", b"jp2 \0\0\0\0jp2 ")
    return start + box(b"jp2h", header, colours, *header_boxes) + box(b"jp2c", stream)


def channel_roles(*roles):
    """A box that gives each component's kind (0 colour, 1 alpha, 2 premultiplied alpha) and colour, counted from 1."""
    entries = (struct.pack(">3H", index, *role) for index, role in enumerate(roles))
    return box(b"cdef", struct.pack(">H", len(roles)), *entries)
