"""The `op` command with ImageProcess and PreProcessInfo."""

import test_operators
from support import CommandTest, png_bytes

RED_AND_BLUE = bytes([200, 10, 0, 0, 20, 100])
LUMA = bytes([40, 80, 120, 160, 50, 90, 130, 170])  # of a 4 x 2 frame
CHROMA = {"NV12": [128, 192, 64, 128], "NV21": [192, 128, 128, 64], "I420": [128, 64, 192, 128]}
RAW = "img=frame.yuv", "source_width=4", "source_height=2"


class ImageOperatorTest(CommandTest):
    op, save, load = (getattr(test_operators.OperatorTest, name) for name in ("op", "save", "load"))

    def setUp(self):
        super().setUp()
        (self.dir / "a.png").write_bytes(png_bytes(2, 1, 3, RED_AND_BLUE))

    def output(self, name, *values):
        self.op(name, *values)
        return self.load("output")

    def write_frame(self, name):
        (self.dir / "frame.yuv").write_bytes(LUMA + bytes(CHROMA[name]))

    def assert_refused(self, name, cases):
        for values, words in cases:
            with self.subTest(values):
                message = self.op(name, *values.split(), output="none", status=2).stderr
                self.assertIn(words, message)
                self.assertEqual(message.count("\n"), 1)
                self.assertFalse((self.dir / "none").exists())

    def test_an_image_is_converted_and_normalised(self):
        self.assertEqual(self.output("ImageProcess", "img=a.png"), ((1, 2, 3), list(RED_AND_BLUE)))
        got = self.output(
            "ImageProcess", "img=a.png", "dest_format=bgr", "mean=0,10,100", "normal=0.5", "data_format=NCHW"
        )
        self.assertEqual(got, ((3, 1, 2), [0, 50, 0, 5, 50, -50]))

    def test_an_image_file_is_decoded_into_the_source_format(self):
        got = self.output("ImageProcess", "img=a.png", "source_format=BGRA", "dest_format=RGB")
        self.assertEqual(got[1], list(RED_AND_BLUE))
        for name in ("RGB", "BGR", "RGBX", "BGRX"):
            got = self.output("PreProcessInfo", "img=a.png", f"color_format={name}")
            self.assertEqual(got, ((1, 3, 1, 2), [0, 100, 10, 20, 200, 0]))

    def test_matrices(self):
        self.save("row", "|u1", (1, 4), [0, 40, 80, 120])
        for values, wanted in [
            ("width=2", [0, 40]),
            ("width=2 matrix=resize filter=bilinear", [20, 100]),
            ("matrix=1,0,1,0,1,0 wrap=zero padding=7", [40, 80, 120, 7]),
            ("matrix=2,0,2,0,2,0,0,0,2 invert=true wrap=repeat", [120, 0, 40, 80]),
        ]:
            self.assertEqual(self.output("ImageProcess", "img=row.npy", *values.split())[1], wanted)

    def test_raw_frames(self):
        for name in CHROMA:
            self.write_frame(name)
            shape, pixels = self.output("ImageProcess", *RAW, f"source_format={name}")
            self.assertEqual((shape, pixels[:3], pixels[-3:]), ((2, 4, 3), [113, 3, 40], [170, 195, 40]))

        (self.dir / "frame.yuv").write_bytes(
            b"".join(row + b"--" for row in (LUMA[:4], LUMA[4:], bytes(CHROMA["NV21"])))
        )
        self.assertEqual(self.output("ImageProcess", *RAW, "source_format=YUV_NV21", "stride=6")[1], pixels)
        self.save("frame", "|u1", (3, 4), LUMA + bytes(CHROMA["NV12"]))
        self.assertEqual(self.output("ImageProcess", "img=frame.npy", "source_format=NV12")[1], pixels)

    def test_raw_frames_in_video_range(self):
        for name in ("NV12", "I420"):
            self.write_frame(name)
            shape, pixels = self.output("PreProcessInfo", *RAW, f"color_format={name}", "data_format=NHWC")
            self.assertEqual((shape, pixels[:3], pixels[-3:]), ((1, 2, 4, 3), [28, 0, 130], [50, 204, 179]))

    def test_draw_mode(self):
        got = self.output("ImageProcess", "img=a.png", "spans=0,1,9,5,0,1", "color=1,2,3")
        self.assertEqual(got[1], [200, 10, 0, 1, 2, 3])

    def test_means_scales_and_resizing(self):
        shrunk = "img=a.png", "resize=RESIZE_AREA", "width=1"
        self.assertEqual(self.output("PreProcessInfo", *shrunk, "meanValue=20,5,0", "stdScale=2")[1], [40, 5, 25])
        self.assertEqual(self.output("PreProcessInfo", *shrunk, "meanValue=20", "variant=NONE")[1], [100, 15, 50])
        self.save("mean", "<f4", (3, 1, 1), [1, 2, 3])
        self.assertEqual(self.output("PreProcessInfo", *shrunk, "meanData=mean.npy")[1], [99, 13, 47])

    def test_image_process_refusals(self):
        self.write_frame("NV21")
        self.save("floats", "<f4", (1, 1, 3), [0, 0, 0])
        frame = "img=frame.yuv source_format=NV21"
        self.assert_refused(
            "ImageProcess",
            [
                (frame, "a raw frame needs source_width"),
                (f"{frame} source_width=4", "source_height=VALUE is missing"),
                (f"{frame} source_width=4 source_height=4", "has 12 bytes"),
                (f"{frame} source_width=2 source_height=2", "longer than the 6 bytes"),
                (f"{frame} source_width=4 source_height=2 stride=-4", "stride of -4"),
                (f"{frame} source_width=900000 source_height=900000", "cannot be 900000 x 900000"),
                (f"{frame} source_width=4 source_height=2 dest_format=HSV", "no conversion from YUV_NV21 to HSV"),
                ("img=gone.yuv source_format=NV21 source_width=4 source_height=2", "gone.yuv: No such file"),
                (" ".join(RAW), "source_format=VALUE is missing"),
                ("img=a.png source_format=NV21", "not a YUV_NV21 frame"),
                ("img=a.png stride=8", "for a raw frame"),
                ("img=floats.npy", "is uint8 [H, W, 3]"),
                ("img=a.png matrix=1,0,0,1", "6 or 9 numbers"),
                ("img=a.png matrix=1,0,nan,0,1,0", "not a finite number"),
                ("img=a.png matrix=0,0,0,0,0,0 invert=true", "no inverse"),
                ("img=a.png mean=1 type=uint8", "only to type=float32"),
                ("img=a.png padding=256", "from 0 to 255"),
                ("img=a.png width=2000000000 height=2000000000", "the output cannot be"),
                ("img=a.png spans=0,1 color=1,2,3", "triples"),
                ("img=a.png spans=0,0,1 color=1", "takes 3 numbers"),
            ],
        )

    def test_preprocess_info_refusals(self):
        (self.dir / "frame.yuv").write_bytes(bytes(10))
        self.save("empty", "|u1", (0, 2, 3), [])
        self.save("mean", "<f4", (3, 1, 1), [1, 2, 3])
        self.assert_refused(
            "PreProcessInfo",
            [
                ("img=a.png width=5", "NO_RESIZE"),
                ("img=a.png stdScale=1,0,1", "stdScale is 0"),
                ("img=a.png meanValue=1,2", "2 numbers for 3 channels"),
                ("img=a.png meanData=mean.npy", "is 1 x 1, but the output is 2 x 1"),
                ("img=a.png meanData=mean.npy meanValue=1", "variant says which"),
                ("img=a.png input_format=NCHW", "needs a 4-D"),
                ("img=empty.npy", "none of them 0"),
                (" ".join(RAW), "needs a color_format"),
                (" ".join(RAW) + " color_format=NV12", "has 10 bytes"),
                ("img=frame.yuv source_width=3 source_height=2 color_format=NV12", "not twice its chroma"),
            ],
        )
