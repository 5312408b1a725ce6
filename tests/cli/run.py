"""Runs test files as `python3 -m unittest` does, and tells CTest by the exit status when every test was skipped."""

import sys
import unittest

SKIP_STATUS = 77


class Result(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed += 1

    def addSubTest(self, test, subtest, error):
        super().addSubTest(test, subtest, error)
        self.passed += error is None


if __name__ == "__main__":
    result = unittest.main(module=None, exit=False, testRunner=unittest.TextTestRunner(resultclass=Result)).result
    if not result.wasSuccessful() or not (result.passed or result.skipped):
        sys.exit(1)
    sys.exit(0 if result.passed else SKIP_STATUS)
